//! Whole inputs that may be long, with a tile per workgroup. Those that turn out short are merged
//! by ranks: the host chooses if it knows the length, and otherwise `prepare.comp` does.

use super::cost;
use super::one_sweep::OneSweep;
use super::rank_merge::RankMerge;
use super::route::{Route, Tiles};
use super::three_step::ThreeStep;
use super::tile_shape::Strategy;
use super::tuning::Tuning;
use crate::device::{Device, Result};
use crate::record::{Cost, Growing, Recorder, ScratchLayout, check_workgroups};
use crate::sort::method::Method;
use crate::sort::prepare::{Prepare, Prepared, Work};
use crate::sort::problem::Problem;
use crate::sort::run::Run;

/// Keeps a histogram workgroup's loops far below any driver's cap.
const MAX_TILES_PER_HISTOGRAM: u32 = 32;

#[derive(Debug)]
pub(super) struct Tiled {
    prepare: Prepare,
    long: Long,
    short: Option<RankMerge>,
    route: Route,
    tile_words: Growing,
    tuning: Tuning,
}

/// What sorts the digits of a long input.
#[derive(Debug)]
enum Long {
    /// For the empty bit range.
    NoDigits,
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
        let Tuning { shape, tiling, kernels, .. } = tuning;
        let tiles = tiling.most_tiles(problem.max_len);
        check_workgroups(device.limits(), tiles.into())?;
        tuning.histogram_workgroups =
            tuning.histogram_workgroups.max(tiles.div_ceil(MAX_TILES_PER_HISTOGRAM));
        let route = Route::new(device, problem, tuning, layout)?;
        let digit_offsets = shape.digit_offsets(problem).into();
        let tile_bytes = move |len| 4 * shape.words_of(tiling.most_tiles(len as u32));
        let merging = |short| RankMerge::new(device, problem, kernels, short, route.spare);
        Ok(Self {
            tile_words: layout.growing("the tiles' counts", problem.max_len, tile_bytes)?,
            prepare: Prepare::new(device, layout, problem, move |_| digit_offsets)?,
            long: match tuning.strategy {
                _ if route.passes.digits == 0 => Long::NoDigits,
                Strategy::OneSweep => {
                    Long::OneSweep(OneSweep::new(device, layout, problem, tuning)?)
                }
                _ => Long::ThreeStep(Box::new(ThreeStep::new(device, layout, problem, tuning)?)),
            },
            short: tuning.short.map(merging).transpose()?,
            route,
            tuning,
        })
    }

    /// The merge by ranks, if it takes all lengths up to `len`.
    fn short_for(&self, len: u32) -> Option<&RankMerge> {
        self.short.as_ref().filter(|short| len <= short.up_to)
    }

    fn prepare(
        &self,
        rec: &mut Recorder,
        problem: &Problem,
        run: &Run,
        short: Option<&RankMerge>,
    ) -> Result<Prepared> {
        let Tuning { shape, tiling, histogram_workgroups, .. } = self.tuning;
        let mut work = Work { tiling, radix: shape.radix(), ..Work::default() };
        if let Long::OneSweep(sweeps) = &self.long {
            work.histogram_workgroups = histogram_workgroups;
            work.digit_offset_words = shape.digit_offsets(problem);
            work.pass_grids = sweeps.pass_grids(run);
        }
        if let Some(short) = short {
            (work.short_up_to, work.short_tiling) = (short.up_to, short.tiling);
        }
        self.prepare.record(rec, run, work)
    }

    fn record_passes(
        &self,
        rec: &mut Recorder,
        problem: &Problem,
        run: &Run,
        grids: Prepared,
    ) -> Result<()> {
        let [state, words] =
            [self.prepare.state, self.tile_words].map(|region| region.of(run.scratch));
        let tiles = Tiles { state, words, table: run.placeholder, grid: grids.tiles };
        let sort = (problem, run, &self.route);
        match &self.long {
            Long::NoDigits => {}
            Long::OneSweep(sweeps) => sweeps.record(rec, sort, tiles, grids.histogram)?,
            Long::ThreeStep(steps) => steps.record(rec, sort, tiles)?,
        }
        self.route.finish(rec, problem, run, tiles)
    }
}

impl Method for Tiled {
    fn cost(&self, problem: &Problem, len: u32) -> Cost {
        if let Some(short) = self.short_for(len) {
            return short.cost(problem, len);
        }
        let Tuning { shape, tiling, histogram_workgroups, .. } = self.tuning;
        let (tiles, passes) = (tiling.tiles(len), self.route.passes);
        let finding_places = match &self.long {
            Long::NoDigits => Cost::default(),
            Long::OneSweep(_) => {
                let histograms = len.div_ceil(shape.len()).min(histogram_workgroups);
                cost::one_sweep(problem, len, self.tuning, [1, tiles, histograms])
            }
            Long::ThreeStep(steps) => {
                cost::three_step(problem, len, passes, shape.words_of(tiles), &steps.accumulate)
            }
        };
        Cost::total([Cost::bookkeeping(1), finding_places, cost::moves(problem, len, passes)])
    }

    fn record(&self, rec: &mut Recorder, problem: &Problem, run: Run) -> Result<()> {
        if let Some(short) = self.short_for(run.extent.capacity) {
            return short.record(rec, problem, run);
        }
        // A device length may still be short. Then both are recorded, and one gets empty grids.
        let is_on_device = run.extent.on_device;
        let short = self.short.as_ref().filter(|short| is_on_device && short.has_merge());
        let grids = self.prepare(rec, problem, &run, short)?;
        let Some(short) = short else { return self.record_passes(rec, problem, &run, grids) };
        // No barrier follows: the first dispatch of the passes does not touch the sorted tiles.
        short.sort_tiles(rec, problem, &run, grids.short_tiles)?;
        self.record_passes(rec, problem, &run, grids)?;
        rec.compute_barrier();
        short.merge_tiles(rec, problem, &run, grids.rank_merge)
    }
}
