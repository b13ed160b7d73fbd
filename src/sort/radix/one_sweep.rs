//! One sweep: one histogram for all digits, then a dispatch per trip. For a whole input, the
//! histogram also finds which digits need a pass, and the trips that are not needed return at once.

use super::Tuning;
use super::route::{ByForm, Form, Route, Tiles};
use super::trips::Trips;
use crate::record::Faults;
use crate::sort::kernels::{histogram, sweep};
use crate::sort::problem::{Problem, Shape};
use crate::sort::run::Run;
use crate::{Device, Grid, Kernel, Recorder, Result};

#[derive(Debug)]
pub(super) struct OneSweep {
    histogram: Kernel<histogram::Args>,
    sweep: ByForm<Kernel<sweep::Args>>,
}

impl OneSweep {
    pub fn new(device: &Device, problem: &Problem, tuning: Tuning, trips: Trips) -> Result<Self> {
        let Tuning { workgroup, keys, digit_bits, by_atomics, poll, spin, .. } = tuning;
        let Faults { withhold_every, reverse_atomics } = Faults::of(device);
        let (segmented, passes) = (problem.shape != Shape::Whole, trips.passes);
        let (ranged, half_keys) = (problem.order.range.is_some(), problem.order.half_keys);
        let spec =
            histogram::Spec { workgroup, keys, digit_bits, passes, segmented, ranged, half_keys };
        let histogram =
            problem.order.fit(device, tuning.kernels.histogram.shader(device, spec)?)?;
        let sweep = |Form { kernels, order }: Form| {
            let spec = sweep::Spec {
                workgroup,
                keys,
                digit_bits,
                by_atomics,
                reverse_atomics,
                poll,
                spin,
                withhold_every,
                segmented,
                ranged: order.range.is_some(),
                half_keys: order.half_keys,
            };
            Kernel::build(device, order.fit(device, kernels.sweep.shader(device, spec)?)?)
        };
        Ok(Self {
            histogram: Kernel::build(device, histogram)?,
            sweep: ByForm::new(problem, (tuning, trips), sweep)?,
        })
    }

    pub fn record(
        &self,
        rec: &mut Recorder,
        (problem, run, route): (&Problem, &Run, &Route),
        tiles: Tiles,
        histogram_grid: Grid,
    ) -> Result<()> {
        let Tiles { state, words: status, table: tile_table, grid } = tiles;
        let Trips { count: trips, packed: packed_trips, .. } = route.trips;
        let (source_keys, leading_keys) =
            (run.from.keys, run.from.keys.truncate(problem.key_bytes()));
        let args = order_args!(histogram, problem.order, {
            source_keys, leading_keys, state, status, tile_table
        });
        rec.dispatch(&self.histogram, args, histogram_grid)?;
        for trip in 0..trips {
            rec.compute_barrier();
            let step = route.step(trip, problem, run);
            let args =
                move_args!(sweep, step, { state, status, tile_table, trip, trips, packed_trips });
            rec.dispatch(self.sweep.of(&step), args, grid)?;
        }
        Ok(())
    }
}
