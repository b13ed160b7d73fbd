//! The front end of a tiled splat rasteriser (Kerbl and others 2023), in one command buffer: tiles
//! per splat, their scan, a 64-bit key for each, a sort, and each tile's range. The first frame has
//! too little room, and says how much it needs.
//!
//! Usage: tile-ranges [SCENE.splat|SCENE.ply]

use anyhow::{Result, ensure};
use bytemuck::{Pod, Zeroable};
use splats::kernels::{emit, project};
use splats::{Camera, Splat};
use vkprim::{Bounds, Gpu, Grid, Kernel, Len, Scan, Scratch, Sort};

const TILES_ACROSS: u32 = 64;
const TILES: u32 = TILES_ACROSS * TILES_ACROSS;
/// A Gaussian is drawn out to three standard deviations.
const REACH: f32 = 3.0 * Camera::FOCAL;

/// As in `footprint.glsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Footprint {
    first: [u32; 2],
    end: [u32; 2],
    depth: f32,
    tiles: u32,
}

/// What a frame leaves on the GPU.
struct Frame {
    footprints: Vec<Footprint>,
    /// The keys that all splats would need.
    wanted: u32,
    /// Each tile's splats, nearest first, between two of the `ranges`.
    indices: Vec<u32>,
    ranges: Vec<u32>,
}

fn main() -> Result<()> {
    let scene = splats::load_from_arguments()?;
    let (gpu, camera) = (Gpu::new()?, Camera::looking_at(&scene, 0.7));
    let mut room = scene.len() as u32 / 2;
    loop {
        let frame = render(&gpu, &scene, &camera, room)?;
        check(&scene, &camera, &frame)?;
        if frame.wanted <= room {
            let used = frame.ranges.windows(2).filter(|range| range[0] < range[1]).count();
            println!("{} keys in {used} of {TILES} tiles are in the CPU's order", frame.wanted);
            return Ok(());
        }
        println!("overflow: there was room for {room} of {} keys", frame.wanted);
        room = frame.wanted;
    }
}

fn render(gpu: &Gpu, scene: &[Splat], camera: &Camera, room: u32) -> Result<Frame> {
    let (device, len, most) = (gpu.device(), scene.len() as u64, u64::from(room));
    let key_bits = 32 + TILES.next_power_of_two().ilog2();
    let scan = Scan::sum::<u32>().exclusive().max_len(len).build(device)?;
    let sort = Sort::keys::<u64>().values::<u32>().bits(0..key_bits).max_len(most).build(device)?;
    let bounds = Bounds::keys::<u64>(TILES.into()).bits(32..64).build(device)?;
    // SAFETY: the shaders touch `len` splats, and `room` keys and indices.
    let (project, emit) = unsafe {
        (
            Kernel::new(device, project::shader(device, project::Variant {}, project::Spec {})?)?,
            Kernel::new(device, emit::shader(device, emit::Variant {}, emit::Spec {})?)?,
        )
    };

    let (splats, footprints) = (gpu.upload(scene)?, gpu.buffer::<Footprint>(len)?);
    let (counts, starts, wanted) = (gpu.buffer(len)?, gpu.buffer(len)?, gpu.buffer(1)?);
    let (keys, indices) = (gpu.buffer(most.max(1))?, gpu.buffer(most.max(1))?);
    let ranges = gpu.buffer(u64::from(TILES) + 1)?;
    let scratch = gpu.scratch(Scratch::shared_by([scan.scratch(), sort.scratch()]))?;
    let project_args = project::Args {
        splats: splats.slice().bytes(),
        footprints: footprints.slice().bytes(),
        counts: counts.slice().bytes(),
        camera: camera.rows(),
        len: u32::try_from(len)?,
        tiles_across: TILES_ACROSS,
        reach: REACH,
    };
    let emit_args = emit::Args {
        footprints: footprints.slice().bytes(),
        starts: starts.slice().bytes(),
        keys: keys.slice().bytes(),
        indices: indices.slice().bytes(),
        len: project_args.len,
        tiles_across: TILES_ACROSS,
        room,
    };
    let (per_splat, scratch) = (Grid::Linear(project_args.len.div_ceil(128)), scratch.slice());
    // A device length is clamped to the room, so the total serves as the count and as the report.
    let (keys_used, emitted) = (keys.slice().slice(..most)?, Len::Device(wanted.slice()));
    gpu.run(|rec| {
        rec.dispatch(&project, &project_args, per_splat)?;
        scan.total_to(wanted.slice()).record(
            rec,
            counts.slice(),
            starts.slice(),
            Len::Host(len),
            scratch,
        )?;
        rec.dispatch(&emit, &emit_args, per_splat)?;
        sort.record_pairs(rec, keys_used, indices.slice(), emitted, scratch)?;
        bounds.record(rec, keys_used, ranges.slice(), emitted)
    })?;
    let wanted = gpu.read(wanted.slice())?[0];
    Ok(Frame {
        footprints: gpu.read(footprints.slice())?,
        indices: gpu.read(indices.slice().slice(..u64::from(wanted.min(room)))?)?,
        ranges: gpu.read(ranges.slice())?,
        wanted,
    })
}

fn check(scene: &[Splat], camera: &Camera, frame: &Frame) -> Result<()> {
    let mut keys = Vec::new();
    for (index, (splat, footprint)) in (0u32..).zip(scene.iter().zip(&frame.footprints)) {
        let Footprint { first, end, depth, tiles } = *footprint;
        // Rounding may differ, so a splat's centre need only be within a tile of its footprint.
        let [x, y, z] = camera.project(splat);
        let centre = [x, y].map(|along| (along / z * 0.5 + 0.5) * TILES_ACROSS as f32);
        let within = |axis: usize, from: u32, to: u32| {
            (from as f32 - 1.0..to as f32 + 1.0).contains(&centre[axis])
        };
        let on_screen = z > 0.1 && (0..2).all(|axis| within(axis, 2, TILES_ACROSS - 2));
        let covered = tiles > 0 && (0..2).all(|axis| within(axis, first[axis], end[axis]));
        ensure!(
            !on_screen || (covered && (depth - z).abs() < 1e-3 * z.max(camera.distance)),
            "splat {index} is not where the CPU sees it"
        );
        for row in first[1]..end[1] {
            keys.extend(
                (first[0]..end[0])
                    .map(|column| (row * TILES_ACROSS + column, depth.to_bits(), index)),
            );
        }
    }
    ensure!(keys.len() == frame.wanted as usize, "the CPU counts {} keys", keys.len());
    keys.truncate(frame.indices.len());
    keys.sort();
    ensure!(keys.iter().map(|key| &key.2).eq(&frame.indices), "the GPU's order is not the CPU's");
    let ranges = (0..=TILES).map(|tile| keys.partition_point(|key| key.0 < tile) as u32);
    ensure!(ranges.eq(frame.ranges.iter().copied()), "the tiles' ranges are not the CPU's");
    Ok(())
}
