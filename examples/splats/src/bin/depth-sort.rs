//! One frame of a splat renderer, up to the draw: cull, then sort back to front. The number of
//! survivors stays on the GPU.
//!
//! Usage: depth-sort [SCENE.splat|SCENE.ply]

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use splats::kernels::cull;
use splats::{Camera, Splat};
use vkprim::{Algorithm, Commands, Fill, Gpu, Grid, Kernel, Len, Pairs, Sort};

fn main() -> Result<()> {
    let scene = splats::load_from_arguments()?;
    // Close enough that part of the scene is off screen.
    let camera = Camera::looking_at(&scene, 0.7);
    let (gpu, len) = (Gpu::new()?, scene.len() as u64);
    let device = gpu.device();

    // The range saves a pass where wide digits fit, and a draw needs only the indices.
    let range = Camera::depth_range(&scene);
    let sort = Sort::keys::<f32>().values::<u32>().descending().key_range(range.clone());
    // Naming the algorithm leaves the others out of the program.
    let sort = sort.algorithm(Algorithm::Radix);
    let sort = sort.without_keys().max_len(len).build(device)?;
    // SAFETY: the shader reads `len` splats, and appends at most that many entries.
    let cull =
        unsafe { Kernel::new(device, cull::shader(device, cull::Variant {}, cull::Spec {})?) }?;
    let (splats, scratch) = (gpu.upload(&scene)?, gpu.scratch(sort.scratch())?);
    let (depths, indices) = (gpu.buffer::<f32>(len)?, gpu.buffer::<u32>(len)?);
    let order = gpu.buffer::<u32>(len)?;
    let (visible, fill) = (gpu.buffer::<u32>(1)?, Fill::values().build(device)?);

    let cull_args = cull::Args {
        splats: splats.slice().bytes(),
        depths: depths.slice().bytes(),
        indices: indices.slice().bytes(),
        visible: visible.slice().bytes(),
        camera: camera.rows(),
        len: u32::try_from(len)?,
    };
    let grid = Grid::Xyz([cull_args.len.div_ceil(128), 1, 1]);
    let mut frame = gpu.record(|job| {
        fill.record(job, visible.slice(), 0, Len::Host(1))?;
        job.timed("cull", |rec| rec.dispatch(&cull, &cull_args, grid))?;
        job.timed("sort", |rec| {
            let (from, to) =
                (Pairs::new(depths.slice(), indices.slice()), Pairs::values(order.slice()));
            sort.record_into(rec, from, to, Len::Device(visible.slice()), scratch.slice())
        })
    })?;
    let [cull_time, sort_time] = median_times(&mut frame)?;

    let count = u64::from(gpu.read(visible.slice())?[0]);
    let depths = gpu.read(depths.slice().slice(..count)?)?;
    let culled = depths.into_iter().zip(gpu.read(indices.slice())?).collect();
    check(&scene, &camera, range, culled, &gpu.read(order.slice().slice(..count)?)?)?;

    let note =
        if device.info().software { " (runs on the CPU: these are not GPU times)" } else { "" };
    println!("device: {}{note}", device.info().name);
    println!("{count} of {len} splats are visible, and in the CPU's back-to-front order");
    let rate = count as f64 / sort_time.as_secs_f64() / 1e6;
    println!("cull {cull_time:.1?}, sort {sort_time:.1?} ({rate:.0} million keys per second)");
    let words = sort.cost(count).data_bytes / (4 * count.max(1));
    println!("on this device the sort moves at most {words} words per splat; CUB's passes move 17");
    println!("with an NVIDIA, AMD or Apple GPU's limits, a large scene takes 12, or 9 as a grade");
    Ok(())
}

/// The median time of each step, once a stretch of frames has brought the GPU's clock up.
fn median_times(frame: &mut Commands) -> Result<[Duration; 2]> {
    frame.submit()?;
    let start = Instant::now();
    while start.elapsed() < Duration::from_millis(300) {
        frame.submit()?;
    }
    let frames = (0..15).map(|_| frame.submit()).collect::<Result<Vec<_>, _>>()?;
    Ok([0, 1].map(|step| {
        let mut times: Vec<_> = frames.iter().map(|spans| spans[step].time).collect();
        times.sort();
        times[times.len() / 2]
    }))
}

fn check(
    scene: &[Splat],
    camera: &Camera,
    range: RangeInclusive<f32>,
    mut culled: Vec<(f32, u32)>,
    order: &[u32],
) -> Result<()> {
    let clamped = |splat: &(f32, u32)| splat.0.clamp(*range.start(), *range.end());
    culled.sort_by(|a, b| clamped(b).total_cmp(&clamped(a)));
    ensure!(culled.iter().map(|splat| &splat.1).eq(order), "the GPU's order is not the CPU's");
    for (depth, index) in culled {
        let expected = camera.project(&scene[index as usize])[2];
        let close =
            depth == expected || (depth - expected).abs() <= 1e-3 * expected.max(camera.distance);
        ensure!(close, "splat {index} has depth {depth}, and {expected} on the CPU");
    }
    Ok(())
}
