//! One sweep: one histogram for all digits, then a dispatch per pass.

use super::route::{Route, Tiles};
use super::{Tuning, passes};
use crate::record::Faults;
use crate::sort::kernels::{histogram, sweep};
use crate::sort::problem::{Problem, Run, Shape};
use crate::{Device, Grid, Kernel, Recorder, Result};

#[derive(Debug)]
pub(super) struct OneSweep {
    histogram: Kernel<histogram::Args>,
    sweep: Kernel<sweep::Args>,
}

impl OneSweep {
    pub fn new(device: &Device, problem: &Problem, tuning: Tuning) -> Result<Self> {
        let (key_words, value_words) = (problem.order.key_words, problem.value_words);
        let Tuning { workgroup, keys, by_atomics, poll, spin, .. } = tuning;
        let Faults { withhold_every, reverse_atomics } = Faults::of(device);
        let segmented = problem.shape != Shape::Whole;
        let spec = histogram::Spec { workgroup, keys, passes: passes(problem), segmented };
        let histogram = histogram::shader(device, histogram::Variant { key_words }, spec)?;
        let spec = sweep::Spec {
            workgroup,
            keys,
            by_atomics,
            reverse_atomics,
            poll,
            spin,
            withhold_every,
            segmented,
        };
        let sweep = sweep::shader(device, sweep::Variant { key_words, value_words }, spec)?;
        Ok(Self {
            histogram: Kernel::build(device, histogram)?,
            sweep: Kernel::build(device, sweep)?,
        })
    }

    pub fn record(
        &self,
        rec: &mut Recorder,
        (problem, run, route): (&Problem, &Run, &Route),
        tiles: Tiles,
        histogram_grid: Grid,
    ) -> Result<()> {
        let Tiles { state: sort_len, words: status, table: tile_table, grid } = tiles;
        let (order, source_keys) = (&problem.order, run.data.keys);
        let (encoding, bit_range) = (order.encoding(), order.bit_range());
        let args =
            histogram::Args { source_keys, sort_len, status, tile_table, encoding, bit_range };
        rec.dispatch(&self.histogram, &args, histogram_grid)?;
        for (pass, step) in route.passes(problem, run) {
            rec.compute_barrier();
            let args = move_args!(sweep, order, step, { sort_len, status, tile_table, pass });
            rec.dispatch(&self.sweep, args, grid)?;
        }
        Ok(())
    }
}
