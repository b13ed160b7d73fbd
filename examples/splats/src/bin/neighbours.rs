//! A uniform grid for neighbour searches, as particle simulations rebuild it every step, in one
//! command buffer: the scene's box, each splat's cell, a sort by cell, and each cell's range.
//!
//! Usage: neighbours [SCENE.splat|SCENE.ply]

use anyhow::{Result, ensure};
use splats::Splat;
use splats::kernels::cells;
use vkprim::{Bounds, Gpu, Grid, Kernel, Len, Pairs, Reduce, Scratch, Sort};

const ACROSS: usize = 64;
const CELLS: usize = ACROSS.pow(3);
/// The splats whose neighbours the CPU also finds by trying all others.
const QUERIES: usize = 200;

fn main() -> Result<()> {
    let scene = splats::load_from_arguments()?;
    let (gpu, len) = (Gpu::new()?, scene.len() as u64);
    let device = gpu.device();
    let bounding_box =
        Reduce::min_max::<[f32; 3]>().field_of::<Splat>(0).max_len(len).build(device)?;
    let sort = Sort::keys::<u32>().bits(0..CELLS.ilog2()).indices().max_len(len).build(device)?;
    let bounds = Bounds::keys::<u32>(CELLS as u64).build(device)?;
    // SAFETY: the shader touches `len` splats and cells, and six floats.
    let find_cells =
        unsafe { Kernel::new(device, cells::shader(device, cells::Variant {}, cells::Spec {})?) }?;

    let (splats, corners, cells) = (gpu.upload(&scene)?, gpu.buffer(1)?, gpu.buffer(len)?);
    let (sorted, order, starts) =
        (gpu.buffer(len)?, gpu.buffer(len)?, gpu.buffer(CELLS as u64 + 1)?);
    let scratch = gpu.scratch(Scratch::shared_by([bounding_box.scratch(), sort.scratch()]))?;
    let args = cells::Args {
        splats: splats.slice().bytes(),
        corners: corners.slice().bytes(),
        cells: cells.slice().bytes(),
        len: u32::try_from(len)?,
        cells_across: ACROSS as u32,
    };
    gpu.run(|rec| {
        let (all, scratch) = (Len::Host(len), scratch.slice());
        bounding_box.record(rec, splats.slice(), corners.slice(), all, scratch)?;
        rec.dispatch(&find_cells, &args, Grid::Linear(args.len.div_ceil(128)))?;
        let to = Pairs::new(sorted.slice(), order.slice());
        sort.record_into(rec, Pairs::keys(cells.slice()), to, all, scratch)?;
        bounds.record(rec, sorted.slice(), starts.slice(), all)
    })?;

    let [low, high] = gpu.read(corners.slice())?[0];
    let side = (0..3).map(|axis| high[axis] - low[axis]).fold(0.0, f32::max) / ACROSS as f32;
    let grid = CellLists {
        cells: gpu.read(cells.slice())?,
        order: gpu.read(order.slice())?,
        starts: gpu.read(starts.slice())?,
    };
    // A little under a cell, so that rounding cannot put a neighbour two cells away.
    let radius = 0.99 * side;
    let pairs = grid.check(&scene, radius)?;
    let used = grid.starts.windows(2).filter(|range| range[0] < range[1]).count();
    println!("{len} splats lie in {used} of {CELLS} cells");
    println!("{pairs} neighbours within {radius:.3} of some of them are those that the CPU finds");
    Ok(())
}

struct CellLists {
    /// Of each splat.
    cells: Vec<u32>,
    /// The splats of each cell, between two of the `starts`.
    order: Vec<u32>,
    starts: Vec<u32>,
}

impl CellLists {
    /// The splats in the 27 cells round that of `splat`.
    fn around(&self, splat: usize) -> impl Iterator<Item = u32> {
        let near = move |stride: usize| {
            let at = self.cells[splat] as usize / stride % ACROSS;
            (at.saturating_sub(1)..(at + 2).min(ACROSS)).map(move |at| at * stride)
        };
        let cells = near(ACROSS * ACROSS)
            .flat_map(move |z| near(ACROSS).flat_map(move |y| near(1).map(move |x| x + y + z)));
        cells
            .flat_map(|cell| {
                &self.order[self.starts[cell] as usize..self.starts[cell + 1] as usize]
            })
            .copied()
    }

    /// Gives the number of neighbours that it compared.
    fn check(&self, scene: &[Splat], radius: f32) -> Result<usize> {
        let mut order = Vec::from_iter(0..scene.len() as u32);
        order.sort_by_key(|&splat| self.cells[splat as usize]);
        ensure!(order == self.order, "the GPU's order is not the CPU's");
        let start = |cell| order.partition_point(|&splat| self.cells[splat as usize] < cell) as u32;
        ensure!((0..=CELLS as u32).map(start).eq(self.starts.iter().copied()), "the ranges differ");

        let mut pairs = 0;
        for query in (0..scene.len()).step_by(scene.len().div_ceil(QUERIES)) {
            let is_near = |&other: &u32| {
                let [a, b] = [query, other as usize].map(|splat| scene[splat].position);
                (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f32>() <= radius * radius
            };
            let mut found = Vec::from_iter(self.around(query).filter(is_near));
            found.sort();
            ensure!(
                (0..scene.len() as u32).filter(is_near).eq(found.iter().copied()),
                "splat {query} has other neighbours on the CPU"
            );
            pairs += found.len();
        }
        Ok(pairs)
    }
}
