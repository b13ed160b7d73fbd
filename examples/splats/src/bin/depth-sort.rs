//! One frame of a splat renderer, up to the draw. One operation culls the splats and sorts the rest
//! back to front, and their number stays on the GPU.
//!
//! Usage: depth-sort [SCENE.splat|SCENE.ply]

use std::mem::offset_of;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use splats::kernels::depth;
use splats::{Camera, Splat};
use vkprim::{Algorithm, Commands, Gpu, Grade, Len};

fn main() -> Result<()> {
    let scene = splats::load_from_arguments()?;
    // Close enough that part of the scene is off screen.
    let camera = Camera::looking_at(&scene, 0.7);
    let (gpu, len) = (Gpu::new()?, scene.len() as u64);
    let device = gpu.device();

    // The range saves a pass where wide digits fit.
    let grade = Grade::keys::<f32>().descending().key_range(Camera::depth_range(&scene));
    // Naming the algorithm leaves the others out of the program.
    let grade = grade.algorithm(Algorithm::Radix).max_len(len);
    // SAFETY: `shaders/depth.glsl` has no loops, optional features or indices that vary.
    let grade = unsafe { grade.computed_by(depth::OPERATOR) }.build(&device.strided())?;
    let (splats, scratch) = (gpu.upload(&scene)?, gpu.scratch(grade.scratch())?);
    let (order, visible) = (gpu.buffer::<u32>(len)?, gpu.buffer::<u32>(1)?);

    let grade = grade.with(&depth::Params { camera: camera.rows() })?.count_to(visible.slice());
    let positions = splats.slice().field(offset_of!(Splat, position))?;
    let mut frame = gpu.record(|job| {
        job.timed("cull and sort", |rec| {
            grade.record(rec, positions, order.slice(), Len::Host(len), scratch.slice())
        })
    })?;
    let time = median_time(&mut frame)?;

    let count = u64::from(gpu.read(visible.slice())?[0]);
    check(&scene, &camera, &gpu.read(order.slice().slice(..count)?)?)?;

    let note =
        if device.info().software { " (runs on the CPU: these are not GPU times)" } else { "" };
    println!("device: {}{note}", device.info().name);
    println!("{count} of {len} splats are visible, and in the CPU's back-to-front order");
    let rate = len as f64 / time.as_secs_f64() / 1e6;
    println!("cull and sort: {time:.1?} ({rate:.0} million splats per second)");
    let words = grade.cost(len, count).data_bytes as f64 / (4 * len) as f64;
    println!("on this device that moves at most {words:.1} words per splat of the scene");
    Ok(())
}

/// The median time, once a stretch of frames has brought the GPU's clock up.
fn median_time(frame: &mut Commands) -> Result<Duration> {
    frame.submit()?;
    let start = Instant::now();
    while start.elapsed() < Duration::from_millis(300) {
        frame.submit()?;
    }
    let mut times = (0..15).map(|_| Ok(frame.submit()?[0].time)).collect::<Result<Vec<_>>>()?;
    times.sort();
    Ok(times[times.len() / 2])
}

/// The CPU rounds its own way, so it allows for that much, in depth and at the edge of the view.
fn check(scene: &[Splat], camera: &Camera, order: &[u32]) -> Result<()> {
    let range = Camera::depth_range(scene);
    let rounding = |depth: f32| 1e-5 * depth.abs().max(camera.distance).max(camera.reach());
    let (mut is_listed, mut nearest) = (vec![false; scene.len()], f32::INFINITY);
    for &index in order {
        let is_new =
            is_listed.get_mut(index as usize).is_some_and(|it| !std::mem::replace(it, true));
        ensure!(is_new, "splat {index} is listed twice, or is not in the scene");
        let depth = camera.project(&scene[index as usize])[2].clamp(*range.start(), *range.end());
        ensure!(depth <= nearest + rounding(depth), "splat {index} comes after a nearer one");
        nearest = nearest.min(depth);
    }
    for (index, (splat, is_listed)) in scene.iter().zip(is_listed).enumerate() {
        let projected = camera.project(splat);
        let is_either =
            |sign: f32| Camera::sees(projected, sign * rounding(projected[2])) == is_listed;
        ensure!(
            !projected.iter().all(|it| it.is_finite()) || is_either(1.0) || is_either(-1.0),
            "the GPU and the CPU disagree on whether splat {index} is visible"
        );
    }
    Ok(())
}
