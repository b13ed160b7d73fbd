//! What a tile-based splat renderer does before it blends: list the splats by screen tile, and
//! sort each tile's list front to back. The lists' offsets never leave the GPU.
//!
//! Usage: tile-sort [SCENE.splat|SCENE.ply]

use anyhow::{Result, ensure};
use splats::Camera;
use splats::kernels::bin;
use vkprim::{Buffer, Gpu, Grid, Kernel, Len, Scan, Segments, Sort};

const TILES_ACROSS: u32 = 32;
const TILES: u64 = (TILES_ACROSS * TILES_ACROSS) as u64;

fn main() -> Result<()> {
    let scene = splats::load_from_arguments()?;
    let (gpu, len) = (Gpu::new()?, scene.len() as u64);
    let device = gpu.device();

    let sort =
        Sort::keys::<f32>().values::<u32>().max_segments(TILES).max_len(len).build(device)?;
    let scan = Scan::sum::<u32>().exclusive().max_len(TILES + 1).build(device)?;
    // SAFETY: there is a cursor per tile, and the lists together hold at most `len` entries.
    let kernel =
        unsafe { Kernel::new(device, bin::shader(device, bin::Variant {}, bin::Spec {})?) }?;
    let (sort_scratch, scan_scratch) = (gpu.scratch(sort.scratch())?, gpu.scratch(scan.scratch())?);
    let (splats, depths, indices) =
        (gpu.upload(&scene)?, gpu.buffer::<f32>(len)?, gpu.buffer::<u32>(len)?);
    let (listed_depths, listed_indices) = (gpu.buffer::<f32>(len)?, gpu.buffer::<u32>(len)?);
    // One entry more than there are tiles, so that the scan ends with the total.
    let (cursors, offsets) =
        (gpu.upload(&[0u32; TILES as usize + 1])?, gpu.buffer::<u32>(TILES + 1)?);

    let count = bin::Args {
        splats: splats.slice().bytes(),
        cursors: cursors.slice().bytes(),
        depths: depths.slice().bytes(),
        indices: indices.slice().bytes(),
        camera: Camera::looking_at(&scene, 1.2).rows(),
        len: u32::try_from(len)?,
        tiles_across: TILES_ACROSS,
        list: 0,
    };
    let grid = Grid::Linear(count.len.div_ceil(128));
    gpu.run(|job| {
        job.dispatch(&kernel, &count, grid)?;
        scan.record(
            job,
            cursors.slice(),
            offsets.slice(),
            Len::Host(TILES + 1),
            scan_scratch.slice(),
        )?;
        job.copy(offsets.slice(), cursors.slice())?;
        job.dispatch(&kernel, &bin::Args { list: 1, ..count }, grid)?;
        // Only for the check below.
        job.copy(depths.slice(), listed_depths.slice())?;
        job.copy(indices.slice(), listed_indices.slice())?;
        let tiles = Segments::new(offsets.slice());
        sort.record_pairs(job, depths.slice(), indices.slice(), tiles, sort_scratch.slice())
    })?;

    let read = |depths: &Buffer<f32>, indices: &Buffer<u32>| -> Result<Vec<_>> {
        Ok(gpu.read(depths.slice())?.into_iter().zip(gpu.read(indices.slice())?).collect())
    };
    let (mut expected, sorted) = (read(&listed_depths, &listed_indices)?, read(&depths, &indices)?);
    let offsets = gpu.read(offsets.slice())?;
    let lists: Vec<_> = offsets.windows(2).map(|ends| ends[0] as usize..ends[1] as usize).collect();
    for (tile, list) in lists.iter().enumerate() {
        expected[list.clone()].sort_by(|a, b| a.0.total_cmp(&b.0));
        ensure!(
            sorted[list.clone()] == expected[list.clone()],
            "tile {tile} is not in the CPU's order"
        );
    }
    let used = lists.iter().filter(|list| !list.is_empty()).count();
    let longest = lists.iter().map(|list| list.len()).max().unwrap_or(0);
    println!(
        "{} splats in {used} tiles are in the CPU's order; the fullest has {longest}",
        offsets[TILES as usize]
    );
    Ok(())
}
