//! Count, accumulate, distribute: no workgroup ever looks at another's result.

use super::Tuning;
use super::route::{ByForm, Form, Route, Tiles};
use super::trips::Trips;
use crate::record::{Faults, Growing, ScratchLayout};
use crate::sort::kernels::constants::state::STATE_COUNTS_LEN_AT;
use crate::sort::kernels::{count, distribute};
use crate::sort::problem::Problem;
use crate::sort::run::Run;
use crate::{Device, Grid, Kernel, Len, Recorder, Result, Scan};

#[derive(Debug)]
pub(super) struct ThreeStep {
    kernels: ByForm<(Kernel<count::Args>, Kernel<distribute::Args>)>,
    pub accumulate: Scan<u32>,
    scratch: Growing,
    tuning: Tuning,
}

impl ThreeStep {
    pub fn new(
        device: &Device,
        problem: &Problem,
        (tuning, trips): (Tuning, Trips),
        layout: &mut ScratchLayout,
    ) -> Result<Self> {
        let Tuning { workgroup, keys, digit_bits, by_atomics, .. } = tuning;
        let reverse_atomics = Faults::of(device).reverse_atomics;
        let kernels = |Form { kernels, order }: Form| {
            let (ranged, half_keys) = (order.range.is_some(), order.half_keys);
            let spec = count::Spec { workgroup, keys, digit_bits, ranged, half_keys };
            let count = order.fit(device, kernels.count.shader(device, spec)?)?;
            let spec = distribute::Spec {
                workgroup,
                keys,
                digit_bits,
                by_atomics,
                reverse_atomics,
                ranged,
                half_keys,
            };
            let distribute = order.fit(device, kernels.distribute.shader(device, spec)?)?;
            Ok((Kernel::build(device, count)?, Kernel::build(device, distribute)?))
        };
        let counts = tuning.words_for(problem.max_len.into());
        let accumulate = Scan::sum::<u32>().exclusive().max_len(counts).build(device)?;
        let scan = accumulate.clone();
        let scratch = move |len| scan.scratch_for(tuning.words_for(len));
        Ok(Self {
            kernels: ByForm::new(problem, (tuning, trips), kernels)?,
            scratch: layout.nested_growing(problem.max_len, scratch)?,
            accumulate,
            tuning,
        })
    }

    pub fn record(
        &self,
        rec: &mut Recorder,
        (problem, run, route): (&Problem, &Run, &Route),
        tiles: Tiles,
    ) -> Result<()> {
        let Tiles { state, words: counts, grid, .. } = tiles;
        let counts_len = match grid {
            Grid::Linear(tiles) => Len::Host(self.tuning.tile_words(tiles.into())),
            _ => Len::Device(state.cast().slice(STATE_COUNTS_LEN_AT..)?),
        };
        for trip in 0..route.trips.passes {
            if trip > 0 {
                rec.compute_barrier();
            }
            let (mut step, mut pass) = (route.step(trip, problem, run), trip);
            if step.is_packed() {
                // The word holds the digits from the first packed trip's on, above the index.
                let sorted = route.trips.passes - route.trips.packed;
                let unsorted_bits = step.order.bits.len() as u32 - sorted * self.tuning.digit_bits;
                step.order.bits = step.index_bits..step.index_bits + unsorted_bits;
                pass -= sorted;
            }
            let (count, distribute) = self.kernels.of(&step);
            let source_keys = step.from.keys;
            let args = order_args!(count, step.order, { source_keys, state, counts, pass });
            rec.dispatch(count, args, grid)?;
            rec.compute_barrier();
            let scratch = self.scratch.of(run.room);
            self.accumulate.record_in_place(rec, counts.cast(), counts_len, scratch)?;
            rec.compute_barrier();
            let packs = route.trips.packed_after(trip + 1).into();
            let args = move_args!(distribute, step, { state, offsets: counts, pass, packs });
            rec.dispatch(distribute, args, grid)?;
        }
        Ok(())
    }
}
