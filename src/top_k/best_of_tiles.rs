//! The selection for a small k. Each tile keeps its own best k, which makes shorter rows, and that
//! repeats until a row is one tile. No tile needs to know of another.

use super::kernels::{Select, top_k_best};
use super::rows::Rows;
use super::selection::Selection;
use super::start::Start;
use super::tuning::Tuning;
use crate::device::{Device, Result};
use crate::record::{Cost, Growing, Kernel, Recorder, ScratchLayout};
use crate::sort::{Problem, Run};
use crate::tile::{CheckedExtent, Order};
use crate::types::Data;

/// A step must shorten the rows by this factor. Otherwise a radix select takes fewer dispatches.
const LEAST_SHRINKING: u32 = 8;

#[derive(Debug)]
pub(super) struct BestOfTiles {
    start: Start,
    kernel: Kernel<top_k_best::Args>,
    order: Order,
    rows: Rows,
    tile: u32,
    /// The keys that each step leaves, and their indices.
    targets: Vec<[Growing; 2]>,
}

/// One dispatch.
#[derive(Clone, Copy)]
struct Step {
    rows: Rows,
    /// The keys that it takes, and those that it leaves.
    len: u32,
    left: u32,
}

/// The steps for `len` keys. Where those are only part of a row, they may need fewer.
fn steps(rows: Rows, len: u32, tile: u32) -> impl Iterator<Item = Step> {
    let step = move |rows: Rows, len| Step { rows, len, left: rows.best_of_tiles(len, tile).1 };
    let first = step(Rows { row_len: rows.row_len.min(len.max(1)), ..rows }, len);
    std::iter::successors(Some(first), move |last| {
        let (rows, len) = last.rows.best_of_tiles(last.len, tile);
        (last.rows.row_len > tile).then(|| step(rows, len))
    })
}

impl BestOfTiles {
    pub fn suits(k: u32, tuning: Tuning) -> bool {
        k <= tuning.tile() / LEAST_SHRINKING
    }

    pub fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        (problem, rows): (&Problem, Rows),
        tuning: Tuning,
        kernel: top_k_best::Linked,
    ) -> Result<Self> {
        let Tuning { workgroup, items, digit_bits, .. } = tuning;
        let (order, max_len, tile) = (problem.order.clone(), problem.max_len, tuning.tile());
        let most_steps = steps(rows, max_len, tile).count();
        let mut target = |step: usize, bytes_each: u64| {
            let left = move |len| steps(rows, len, tile).nth(step).map_or(0, |step| step.left);
            let bytes = move |len| (bytes_each * u64::from(left(len as u32))).next_multiple_of(4);
            layout.growing("the tiles' best keys", max_len, bytes)
        };
        let targets = (0..most_steps)
            .map(|step| Ok([target(step, order.key_bytes())?, target(step, 4)?]))
            .collect::<Result<_>>()?;
        let spec = top_k_best::Spec { workgroup, items, digit_bits };
        Ok(Self {
            start: Start::new(device, layout, (rows.k, tuning), most_steps as u64)?,
            kernel: order.kernel(device, kernel.shader(device, spec)?)?,
            order,
            rows,
            tile,
            targets,
        })
    }
}

impl Selection for BestOfTiles {
    fn cost(&self, len: u32) -> Cost {
        let key_bytes = self.order.key_bytes();
        Cost::total(steps(self.rows, len, self.tile).enumerate().map(|(number, step)| {
            // After the first step, the indices of the keys that stay are read too.
            let index_bytes = if number == 0 { 4 } else { 8 };
            let data_bytes =
                u64::from(step.len) * key_bytes + u64::from(step.left) * (key_bytes + index_bytes);
            Cost { dispatches: 1, data_bytes, status_bytes: 0 }
        }))
    }

    fn record(&self, rec: &mut Recorder, run: &Run) -> Result<(Data, CheckedExtent)> {
        let steps = || steps(self.rows, run.extent.len, self.tile);
        if run.extent.on_device {
            self.start.record(rec, run, steps().count() as u32, None)?;
        }
        let (mut source, mut extent) = (run.from, run.extent);
        for (number, (step, target)) in steps().zip(&self.targets).enumerate() {
            if number > 0 {
                rec.compute_barrier();
            }
            let [target_keys, target_indices] = target.map(|region| region.of(run.scratch));
            let args = top_k_best::Args {
                order: self.order.words(),
                extent: CheckedExtent { row_len: step.rows.row_len, ..extent },
                select: Select {
                    k: self.rows.k,
                    step: number as u32,
                    source_keys: source.keys,
                    target_keys,
                },
                source_indices: source.values,
                target_indices,
            };
            let grid = self.start.grid(run, number, step.rows.tiles(step.len, self.tile))?;
            rec.dispatch(&self.kernel, &args, grid)?;
            source = Data { keys: target_keys, values: target_indices };
            extent = self.start.left_by(run, number, step.left)?;
        }
        Ok((source, extent))
    }
}
