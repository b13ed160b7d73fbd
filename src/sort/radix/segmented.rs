//! Segments: sorted by length class. All long ones share one sweep through a table of their
//! tiles, so the number of dispatches never depends on the number of segments.

use super::classes::{SHORT_CLASSES, ShortClass, ShortSegments};
use super::cost;
use super::one_sweep::OneSweep;
use super::route::{Route, Step, Tiles};
use super::tuning::Tuning;
use crate::device::{Bytes, Device, Result};
use crate::record::{
    CarvedScratch, Cost, Grid, Growing, Kernel, Recorder, Region, ScratchLayout, check_workgroups,
};
use crate::sort::kernels::constants::state::STATE_CLASS_COUNTS_AT;
use crate::sort::kernels::{class_grids, classify, tile_table};
use crate::sort::method::Method;
use crate::sort::prepare::{Prepare, Work};
use crate::sort::problem::{Placement, Problem};
use crate::sort::run::Run;
use crate::tile::{Grids, SMALL_WORKGROUP};

/// The class of long segments, and after it the grid of their tiles.
const LONG: usize = SHORT_CLASSES;
const LONG_TILES: usize = LONG + 1;
/// A listed segment is its first element and its length.
type Entry = [u32; 2];

#[derive(Debug)]
pub(crate) struct Segmented {
    prepare: Prepare,
    classify: Kernel<classify::Args>,
    class_grids: Kernel<class_grids::Args>,
    short: Vec<ShortClass>,
    long: Option<Long>,
    /// Where each class's list starts among the entries, and where the last ends.
    list_starts: [u32; LONG + 2],
    lists: Region,
    grids: Grids,
    tuning: Tuning,
}

#[derive(Debug)]
struct Long {
    tile_table: Kernel<tile_table::Args>,
    /// None for the empty bit range.
    sweeps: Option<OneSweep>,
    route: Route,
    table: Growing,
    status: Growing,
}

/// Bounds the number of long segments.
#[derive(Clone, Copy)]
struct LongSegments {
    most: u32,
    /// The fewest keys of each, but for a last row.
    least_len: u32,
}

impl LongSegments {
    fn new(problem: &Problem, short: &[ShortClass], most: u32) -> Self {
        let past_short = short.last().map_or(1, |class| class.longest + 1);
        Self { most, least_len: past_short.max(problem.row_len()) }
    }

    /// Segments that overlap can be more, but then no long one is looked at.
    fn among(self, keys: u64) -> u64 {
        keys.div_ceil(self.least_len.into()).min(self.most.into())
    }
}

impl Segmented {
    pub fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        problem: &Problem,
        tuning: Tuning,
        short: Vec<ShortClass>,
    ) -> Result<Self> {
        let list_starts = list_starts(problem, &short);
        let long = LongSegments::new(problem, &short, list_starts[LONG + 1] - list_starts[LONG]);
        check_workgroups(device.limits(), problem.max_segments().div_ceil(SMALL_WORKGROUP).into())?;
        for (class, ends) in short.iter().zip(list_starts.windows(2)) {
            check_workgroups(
                device.limits(),
                (ends[1] - ends[0]).div_ceil(class.segments_per_workgroup()).into(),
            )?;
        }
        let offsets_each = u64::from(tuning.shape.digit_offsets(problem));
        let classify = classify::shader(
            device,
            classify::Variant {},
            classify::Spec { workgroup: SMALL_WORKGROUP },
        )?;
        let class_grids =
            class_grids::shader(device, class_grids::Variant {}, class_grids::Spec {})?;
        Ok(Self {
            long: (long.most > 0)
                .then(|| Long::new(device, problem, tuning, long, layout))
                .transpose()?,
            prepare: Prepare::new(device, layout, problem, move |len| {
                long.among(len) * offsets_each
            })?,
            classify: Kernel::build(device, classify)?,
            class_grids: Kernel::build(device, class_grids)?,
            lists: layout.region(
                "the lists of segments",
                size_of::<Entry>() as u64 * u64::from(list_starts[LONG + 1]),
            )?,
            grids: Grids::new(device, layout, LONG_TILES as u64 + 1)?,
            short,
            list_starts,
            tuning,
        })
    }

    /// Lists the segments by class, and writes each class's grid.
    fn record_lists(&self, rec: &mut Recorder, problem: &Problem, run: &Run) -> Result<()> {
        let per_workgroup = problem.row_len().saturating_mul(SMALL_WORKGROUP);
        let grid = self.prepare.record(rec, run, Work::per_workgroup(per_workgroup))?.tiles;
        let state = self.prepare.state.of(run.scratch);
        let args = classify::Args {
            extent: run.extent,
            state,
            lists: self.lists.of(run.scratch),
            shortest: shortest(problem),
            tile: self.tuning.shape.len(),
            longest: std::array::from_fn(|class| {
                self.short.get(class).map_or(0, |class| class.longest)
            }),
            list_starts: self.list_starts,
        };
        rec.dispatch(&self.classify, &args, grid)?;
        rec.compute_barrier();
        let (grids, max_workgroups) = self.grids.args(run.scratch);
        let args = class_grids::Args {
            state,
            grids,
            per_workgroup: std::array::from_fn(|class| {
                self.short.get(class).map_or(1, ShortClass::segments_per_workgroup)
            }),
            max_workgroups,
        };
        rec.dispatch(&self.class_grids, &args, Grid::Linear(1))?;
        rec.indirect_barrier();
        Ok(())
    }

    /// `None` where no segment can be of this class.
    fn list(&self, class: usize, scratch: CarvedScratch) -> Result<Option<Bytes>> {
        let [start, end] = [class, class + 1].map(|class| u64::from(self.list_starts[class]));
        let list = self.lists.of(scratch).cast::<Entry>().slice(start..end)?;
        Ok((start < end).then_some(list.bytes()))
    }
}

impl Method for Segmented {
    /// Exact for rows. For offsets, as if all keys were in one segment.
    fn cost(&self, problem: &Problem, len: u32) -> Cost {
        let row = problem.longest.min(len);
        let (rows, tile) = (len.div_ceil(row), self.tuning.shape.len());
        let lists = Cost {
            dispatches: 3 + self.short.len() as u32,
            data_bytes: 0,
            status_bytes: 16 * u64::from(rows),
        };
        let Some(long) = &self.long else {
            return Cost { data_bytes: cost::direct(problem, len).data_bytes, ..lists };
        };
        let tiles = len / row * row.div_ceil(tile) + (len % row).div_ceil(tile);
        let sweeps = long
            .sweeps
            .as_ref()
            .map(|_| cost::one_sweep(problem, len, self.tuning, [rows, tiles, tiles]));
        Cost::total([
            lists,
            Cost::bookkeeping(1),
            sweeps.unwrap_or_default(),
            cost::moves(problem, len, long.route.passes),
        ])
    }

    fn record(&self, rec: &mut Recorder, problem: &Problem, run: Run) -> Result<()> {
        self.record_lists(rec, problem, &run)?;
        let (state, grid_at) =
            (self.prepare.state.of(run.scratch), |index| self.grids.at(run.scratch, index));
        let step = Step::direct(problem, &run);
        for (index, class) in self.short.iter().enumerate() {
            let Some(list) = self.list(index, run.scratch)? else { continue };
            if index > 0 {
                rec.compute_barrier();
            }
            let count = state.cast().slice(STATE_CLASS_COUNTS_AT + index as u64..)?;
            class.record(
                rec,
                problem,
                &step,
                ShortSegments::listed(list, count)?,
                grid_at(index)?,
            )?;
        }
        let Some((long, list)) = self.long.as_ref().zip(self.list(LONG, run.scratch)?) else {
            return Ok(());
        };
        if !self.short.is_empty() {
            rec.compute_barrier();
        }
        let (table, words) = (long.table.of(run.scratch), long.status.of(run.scratch));
        let (tile, offsets) = (self.tuning.shape.len(), self.tuning.shape.digit_offsets(problem));
        let args =
            tile_table::Args { list, state, tile_table: table, kind: LONG as u32, tile, offsets };
        rec.dispatch(&long.tile_table, &args, grid_at(LONG)?)?;
        rec.compute_barrier();
        let tiles = Tiles { state, words, table, grid: grid_at(LONG_TILES)? };
        if let Some(sweeps) = &long.sweeps {
            sweeps.record(rec, (problem, &run, &long.route), tiles, tiles.grid)?;
        }
        long.route.finish(rec, problem, &run, tiles)
    }
}

impl Long {
    fn new(
        device: &Device,
        problem: &Problem,
        tuning: Tuning,
        segments: LongSegments,
        layout: &mut ScratchLayout,
    ) -> Result<Self> {
        // Each segment may end in a tile that is not full.
        let tiles = move |len: u64| len / u64::from(tuning.shape.len()) + segments.among(len);
        let (max_len, status_bytes) =
            (problem.max_len, move |len| 4 * tiles(len) * u64::from(tuning.shape.radix()));
        check_workgroups(device.limits(), tiles(max_len.into()))?;
        let spec = tile_table::Spec { workgroup: SMALL_WORKGROUP };
        let route = Route::new(device, problem, tuning, layout)?;
        Ok(Self {
            table: layout.growing("the tile table", max_len, move |len| 16 * tiles(len))?,
            status: layout.growing("the tiles' counts", max_len, status_bytes)?,
            tile_table: Kernel::build(
                device,
                tile_table::shader(device, tile_table::Variant {}, spec)?,
            )?,
            sweeps: (route.passes.digits > 0)
                .then(|| OneSweep::new(device, layout, problem, tuning))
                .transpose()?,
            route,
        })
    }
}

/// A single key is sorted already, but out of place it must be written.
fn shortest(problem: &Problem) -> u32 {
    if problem.placement == Placement::InPlace { 2 } else { 1 }
}

/// Each list has room for as many of its class's shortest segments as the keys allow.
fn list_starts(problem: &Problem, short: &[ShortClass]) -> [u32; LONG + 2] {
    let (mut starts, mut least) = ([0; LONG + 2], shortest(problem));
    for class in 0..=LONG {
        let exists = (class < short.len() || class == LONG) && least <= problem.longest;
        let room = if exists { problem.max_segments().min(problem.max_len / least) } else { 0 };
        starts[class + 1] = starts[class] + room;
        least = short.get(class).map_or(least, |class| class.longest + 1);
    }
    starts
}
