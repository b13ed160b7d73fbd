//! The reduction of narrow elements. One dispatch reduces each tile, and a second joins the tiles of
//! the whole input, or of each row or segment.

use super::kernels::constants::inner_tiles::GUESSES;
use super::kernels::constants::plan::WORK_WORDS;
use super::kernels::{
    reduce_finish, reduce_inner_tiles, reduce_plan, reduce_segments, reduce_tiles,
};
use super::operator::build_kernel;
use super::request::{Request, Run};
use crate::device::{Device, Parameters, Result};
use crate::record::{
    Cost, Grid, Growing, Kernel, Recorder, Region, ScratchLayout, check_loops, check_workgroups,
};
use crate::tile::{Grids, Shape, Tiler};

/// A bound on the loop rounds in which a workgroup joins its invocations' results for one segment.
const TEAM_ROUNDS: u32 = 160;

#[derive(Debug)]
pub(super) struct Tiles {
    request: Request,
    max_len: u32,
    method: Method,
    tiler: Tiler,
    partials: Growing,
}

#[derive(Debug)]
enum Method {
    Whole { tiles: Kernel<reduce_tiles::Args>, finish: Kernel<reduce_finish::Args> },
    Parts(Parts),
}

/// For rows and segments.
#[derive(Debug)]
struct Parts {
    planner: Kernel<reduce_plan::Args>,
    inner_tiles: Kernel<reduce_inner_tiles::Args>,
    segments: Kernel<reduce_segments::Args>,
    plan: Region,
    grids: Grids,
    /// The most parts of one workgroup.
    most_batch: u32,
}

impl Tiles {
    pub fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        request: Request,
        max_len: u32,
    ) -> Result<Self> {
        let Request { reduction, element_bytes, shape, .. } = request;
        let float64 = reduction.float64(device)?;
        let class = if reduction.custom.is_some() { "reduce.custom" } else { "reduce.buffer" };
        let (workgroup, rows) =
            device.tuned(class, reduction.size_class(max_len.into()), |entry| {
                let parameters = Parameters::new(device, entry, &["workgroup", "rows", "columns"])?;
                Ok((reduction.workgroup(&parameters)?, parameters.get("rows", 16, 1, 64)?))
            })?;
        // A row is a 16-byte load where elements pack into that, and otherwise one element.
        let whole = reduction.custom.is_none() && request.field.1 == element_bytes;
        let packed = whole && 16usize.is_multiple_of(element_bytes);
        let items = rows * if packed { 16 / element_bytes as u32 } else { 1 };
        let [stride, field] = request.stride_and_field();
        let storage = reduction.format.storage as u32;
        let bands = reduction.bands(device.limits(), workgroup, rows);
        macro_rules! kernel {
            ($name:ident, bands: $bands:expr) => {
                build_kernel!(
                    device,
                    reduction,
                    $name { workgroup, items, stride, field, packed, storage, bands: $bands },
                    float64
                )
            };
        }

        let tiler = Tiler::new(device, layout, max_len, workgroup * items)?;
        let tiles = tiler.tiles(max_len.into());
        let partials = tiler.per_tile(layout, "the tiles' results", reduction.tile_bytes())?;
        let method = if shape == Shape::Whole {
            let finish = reduction.finish(device, workgroup, items, tiles)?;
            Method::Whole { tiles: kernel!(reduce_tiles, bands: bands), finish }
        } else {
            let parts = shape.most_parts(max_len);
            // At worst each part of a batch has a round of the workgroup to itself.
            let rounds = reduction.channels * (2 * items + TEAM_ROUNDS);
            let affordable = device.limits().loop_budget.map_or(u32::MAX, |all| all / 2 / rounds);
            let most_batch = affordable.clamp(1, workgroup);
            check_loops(device, u64::from(most_batch * rounds) + tiles / u64::from(workgroup))?;
            // A batch that is not full covers over half a tile.
            let batches = u64::from(parts.div_ceil(most_batch)).max(2 * tiles + 1);
            check_workgroups(device.limits(), batches.min(parts.into()))?;
            let planner = reduce_plan::shader(device, Default::default(), Default::default())?;
            Method::Parts(Parts {
                planner: Kernel::build(device, planner)?,
                inner_tiles: kernel!(reduce_inner_tiles, bands: bands),
                segments: kernel!(reduce_segments, bands: 1),
                plan: layout.region("the plan", 4 * WORK_WORDS)?,
                grids: Grids::new(device, layout, 2)?,
                most_batch,
            })
        };
        Ok(Self { request, max_len, method, tiler, partials })
    }

    pub fn cost(&self, len: u64) -> Cost {
        let Request { reduction, field, result_bytes, shape, .. } = self.request;
        let len = len.min(self.max_len.into());
        if let Shape::Rows { .. } = shape {
            let row_len = shape.row_len(self.max_len);
            return self.cost_of_parts(len, len.div_ceil(row_len.into()));
        }
        Cost {
            dispatches: 1 + u32::from(len > 0),
            data_bytes: len * field.1 as u64 + result_bytes,
            status_bytes: 2 * len.div_ceil(self.tiler.tile.into()) * reduction.tile_bytes(),
        }
    }

    pub fn cost_of_parts(&self, len: u64, parts: u64) -> Cost {
        let Request { reduction, field, result_bytes, shape, .. } = self.request;
        let parts = parts.min(shape.most_parts(self.max_len).into());
        if parts == 0 || shape == Shape::Whole {
            return Cost::default();
        }
        let offset_bytes = if shape.has_offsets() { 4 } else { 0 };
        let len = len.min(self.max_len.into());
        let tiles = if self.can_have_inner_tiles() { len / u64::from(self.tiler.tile) } else { 0 };
        let probes = (parts - 1).min((GUESSES + parts.next_power_of_two().ilog2()).into());
        let per_tile = offset_bytes * probes + 2 * reduction.tile_bytes();
        Cost {
            dispatches: 1 + u32::from(shape.has_offsets()) + u32::from(tiles > 0),
            data_bytes: len * field.1 as u64 + parts * result_bytes,
            // The plan and each segment read two offsets.
            status_bytes: 2 * offset_bytes * (parts + 1) + tiles * per_tile,
        }
    }

    /// Whether a row or segment can be as long as a tile.
    fn can_have_inner_tiles(&self) -> bool {
        let shape = self.request.shape;
        shape.has_offsets() || shape.row_len(self.max_len) >= self.tiler.tile
    }

    pub fn record(&self, rec: &mut Recorder, run: Run) -> Result<()> {
        match &self.method {
            Method::Whole { tiles, finish } => self.record_whole(rec, tiles, finish, run),
            Method::Parts(parts) => self.record_parts(rec, parts, run),
        }
    }

    fn record_whole(
        &self,
        rec: &mut Recorder,
        tiles: &Kernel<reduce_tiles::Args>,
        finish: &Kernel<reduce_finish::Args>,
        Run { extent, source, target, params, scratch }: Run,
    ) -> Result<()> {
        let partials = self.partials.of(scratch);
        if !extent.is_empty() {
            let per_tile = self.tiler.begin(rec, scratch, extent)?;
            rec.dispatch(
                tiles,
                &reduce_tiles::Args { extent, source, partials, params },
                per_tile,
            )?;
            rec.compute_barrier();
        }
        let args = reduce_finish::Args { extent, partials, target, texture_tiles: 0, params };
        rec.dispatch(finish, &args, Grid::Linear(self.request.reduction.channels))
    }

    fn record_parts(&self, rec: &mut Recorder, parts: &Parts, run: Run) -> Result<()> {
        let Run { extent, source, target, params, scratch } = run;
        let (stored_plan, partials) = (parts.plan.of(scratch), self.partials.of(scratch));
        let tile = self.tiler.tile;
        // About a tile of elements for each workgroup, as in `plan.comp`.
        let row_batch = (tile / extent.row_len).clamp(1, parts.most_batch);
        // Only the device knows how much of the input the offsets cover, even for a host length.
        let [per_tile, per_batch] = if extent.has_offsets || extent.on_device {
            self.plan_on_device(rec, parts, run)?
        } else {
            [extent.len / tile, extent.parts().div_ceil(row_batch)].map(Grid::Linear)
        };
        if self.can_have_inner_tiles() && extent.capacity >= tile {
            let args = reduce_inner_tiles::Args { extent, stored_plan, source, partials, params };
            rec.dispatch(&parts.inner_tiles, &args, per_tile)?;
            rec.compute_barrier();
        }
        let absolute = self.request.absolute.into();
        let args = reduce_segments::Args {
            extent,
            stored_plan,
            source,
            partials,
            target,
            absolute,
            row_batch,
            params,
        };
        rec.dispatch(&parts.segments, &args, per_batch)
    }

    /// Returns the grids of `inner_tiles` and of `segments`.
    fn plan_on_device(&self, rec: &mut Recorder, parts: &Parts, run: Run) -> Result<[Grid; 2]> {
        let (grids, max_workgroups) = parts.grids.args(run.scratch);
        let args = reduce_plan::Args {
            extent: run.extent,
            plan: parts.plan.of(run.scratch),
            grids,
            tile: self.tiler.tile,
            most_batch: parts.most_batch,
            max_workgroups,
            grouping_shows: self.request.reduction.grouping_shows().into(),
        };
        rec.dispatch(&parts.planner, &args, Grid::Linear(1))?;
        rec.indirect_barrier();
        Ok([parts.grids.at(run.scratch, 0)?, parts.grids.at(run.scratch, 1)?])
    }
}
