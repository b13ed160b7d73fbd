//! Long inputs, a tile per workgroup.

use super::one_sweep::OneSweep;
use super::route::{Route, Tiles};
use super::three_step::ThreeStep;
use super::{Strategy, Tuning, cost};
use crate::record::{Growing, ScratchLayout, check_workgroups};
use crate::sort::method::Method;
use crate::sort::prepare::{Prepare, Work};
use crate::sort::problem::Problem;
use crate::sort::run::Run;
use crate::{Cost, Device, Recorder, Result};

/// Keeps a histogram workgroup's loops far below any driver's cap.
const MAX_TILES_PER_HISTOGRAM: u32 = 32;

#[derive(Debug)]
pub(super) struct Tiled {
    prepare: Prepare,
    passes: Passes,
    route: Route,
    tile_words: Growing,
    tuning: Tuning,
}

#[derive(Debug)]
enum Passes {
    /// For the empty bit range.
    None,
    OneSweep(OneSweep),
    ThreeStep(Box<ThreeStep>),
}

impl Tiled {
    pub fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        problem: &Problem,
        mut tuning: Tuning,
    ) -> Result<Self> {
        let tiles = problem.max_len.div_ceil(tuning.tile());
        check_workgroups(device.limits(), tiles.into())?;
        tuning.histogram_workgroups =
            tuning.histogram_workgroups.max(tiles.div_ceil(MAX_TILES_PER_HISTOGRAM));
        let route = Route::new(device, problem, tuning, layout)?;
        let (trips, digit_offsets) = (route.trips, tuning.digit_offsets(problem).into());
        let tile_bytes = move |len| 4 * tuning.words_for(len);
        Ok(Self {
            tile_words: layout.growing("the tiles' counts", problem.max_len, tile_bytes)?,
            prepare: Prepare::new(device, layout, problem, move |_| digit_offsets)?,
            passes: match tuning.strategy {
                _ if trips.passes == 0 => Passes::None,
                Strategy::OneSweep => {
                    Passes::OneSweep(OneSweep::new(device, problem, tuning, trips)?)
                }
                _ => Passes::ThreeStep(Box::new(ThreeStep::new(
                    device,
                    problem,
                    (tuning, trips),
                    layout,
                )?)),
            },
            route,
            tuning,
        })
    }
}

impl Method for Tiled {
    fn cost(&self, problem: &Problem, len: u32) -> Cost {
        let (tiles, trips) = (len.div_ceil(self.tuning.tile()), self.route.trips);
        let passes = match &self.passes {
            Passes::None => Cost::default(),
            Passes::OneSweep(_) => {
                let histograms = tiles.min(self.tuning.histogram_workgroups);
                cost::one_sweep(problem, len, self.tuning, [1, tiles, histograms])
            }
            Passes::ThreeStep(steps) => {
                let counts = self.tuning.tile_words(tiles.into());
                cost::three_step(problem, len, trips, counts, &steps.accumulate)
            }
        };
        Cost::total([Cost::bookkeeping(1), passes, cost::moves(problem, len, trips)])
    }

    fn record(&self, rec: &mut Recorder, problem: &Problem, run: Run) -> Result<()> {
        let work = Work {
            per_workgroup: self.tuning.tile(),
            histogram_workgroups: self.tuning.histogram_workgroups,
            radix: self.tuning.radix(),
            offsets: if self.tuning.strategy == Strategy::OneSweep {
                self.tuning.digit_offsets(problem)
            } else {
                0
            },
        };
        let [grid, histogram_grid] = self.prepare.record(rec, &run, work)?;
        let [state, words] =
            [self.prepare.state, self.tile_words].map(|region| region.of(run.room));
        let (sort, tiles) =
            ((problem, &run, &self.route), Tiles { state, words, table: run.unread, grid });
        match &self.passes {
            Passes::None => {}
            Passes::OneSweep(passes) => passes.record(rec, sort, tiles, histogram_grid)?,
            Passes::ThreeStep(passes) => passes.record(rec, sort, tiles)?,
        }
        self.route.finish(rec, problem, &run, tiles)
    }
}
