//! The scan by a tree over the index's binary digits: for sums of floats, for halves, and for rows
//! and segments of an exact operator. `tree_common.glsl` explains it.

use super::kernels::constants::tree_common::{AT_MARKS, EACH_ROW, NEVER};
use super::kernels::{scan_tree_spine, scan_tree_sweep, scan_tree_tiles, scan_tree_totals};
use super::problem::{Method, Problem, Run};
use super::sweep::Sweep;
use super::tree_shape::{TreeShape, node_accesses};
use crate::device::{Device, Result};
use crate::record::{Cost, Grid, Growing, Kernel, Recorder, ScratchLayout, check_loops};
use crate::tile::{Shape, Tiler};

/// The spine waits for memory in each round of each invocation, so it has many.
const SPINE_WORKGROUP: u32 = 512;
/// Whether a node has a head.
const FLAG_BYTES: u32 = 4;
/// Of shared memory for each invocation, at most.
const LOOK_BACK_BYTES: u32 = 5;

#[derive(Debug)]
struct Tree {
    totals_kernel: Kernel<scan_tree_totals::Args>,
    spine: Kernel<scan_tree_spine::Args>,
    tiles: Kernel<scan_tree_tiles::Args>,
    sweep: Option<Sweep<scan_tree_sweep::Args>>,
    tiler: Tiler,
    totals: Growing,
    heads: Growing,
}

pub(super) fn build(
    device: &Device,
    layout: &mut ScratchLayout,
    problem: &Problem,
) -> Result<Box<dyn Method>> {
    let Problem { op, format, exclusive, shape, max_len, .. } = *problem;
    let (tuning, limits) = (problem.tuning(device)?, device.limits());
    let tree = TreeShape::fitted(limits, problem, tuning, |workgroup, nodes| {
        nodes * FLAG_BYTES + limits.subgroup_shared_bytes(workgroup) + workgroup * LOOK_BACK_BYTES
    })?;
    let (TreeShape { workgroup, rows, run }, tile) = (tree, tree.tile());
    let tiler = Tiler::new(device, layout, max_len, tile)?;
    let tiles = tiler.tiles(max_len.into());
    let spine_workgroup = SPINE_WORKGROUP.min(limits.max_invocations);
    check_loops(device, tiles / u64::from(spine_workgroup))?;

    let restart = match shape {
        Shape::Whole => NEVER,
        Shape::Rows { .. } => EACH_ROW,
        Shape::Segments { .. } | Shape::RowsAndSegments => AT_MARKS,
    };
    let (kind, wide, operator) = (format.kind as u32, format.wide, op as u32);
    let (float64, storage) = (problem.adds_floats() && wide, format.storage as u32);
    macro_rules! shader {
        ($kernel:ident { $($variant:tt)* }, $($spec:tt)*) => {{
            let spec =
                $kernel::Spec { rows, run, restart, kind, wide, operator, storage, $($spec)* };
            let shader = $kernel::shader(device, $kernel::Variant { $($variant)* }, spec)?;
            problem.fit(device, shader.precise_only_for_order())?
        }};
    }
    let (poll, spin) = (tuning.look_back.poll.min(workgroup), tuning.look_back.spin);
    let withhold_every = device.faults().withhold_every;
    let sweep = || {
        Ok(shader!(scan_tree_sweep { float64 }, workgroup, exclusive, poll, spin, withhold_every))
    };
    let totals = shader!(scan_tree_totals { float64 }, workgroup, exclusive: false);
    let spine = shader!(
        scan_tree_spine { float64 },
        workgroup: spine_workgroup,
        exclusive: false,
        tile_len: tile
    );
    let last = shader!(scan_tree_tiles { float64 }, workgroup, exclusive);
    Ok(Box::new(Tree {
        totals: tiler.per_tile(layout, "the tiles' totals", problem.result_bytes().into())?,
        heads: tiler.per_tile(layout, "the tiles' heads", FLAG_BYTES.into())?,
        sweep: Sweep::new(device, layout, problem, tuning, tile, sweep)?,
        totals_kernel: Kernel::build(device, totals)?,
        spine: Kernel::build(device, spine)?,
        tiles: Kernel::build(device, last.in_place())?,
        tiler,
    }))
}

impl Method for Tree {
    fn cost(&self, problem: &Problem, len: u64, in_place: bool) -> Cost {
        if let Some(sweep) = Sweep::taking(&self.sweep, len, in_place) {
            return sweep.cost(problem, len);
        }
        let nodes = self.tiler.tiles(len) - 1;
        let flag_bytes = if problem.shape == Shape::Whole { 0 } else { FLAG_BYTES };
        // Only the device knows where the segments end, so three steps need a grid from it too.
        let grid = u32::from(matches!(problem.shape, Shape::Segments { .. }));
        Cost {
            dispatches: if nodes > 0 { grid + 3 } else { (len > 0).into() },
            data_bytes: problem.data_bytes(len, nodes * u64::from(self.tiler.tile)),
            status_bytes: node_accesses(nodes) * u64::from(problem.result_bytes() + flag_bytes),
        }
    }

    fn record(&self, rec: &mut Recorder, run: Run) -> Result<()> {
        let Run { arrays, params, scratch, elements: extent, marks: covered, .. } = run;
        if let Some(sweep) = Sweep::taking(&self.sweep, extent.len.into(), run.in_place) {
            let (per_tile, status) = sweep.begin(rec, &run)?;
            let args = scan_tree_sweep::Args { extent, arrays, params, covered, status };
            return rec.dispatch(&sweep.kernel, &args, per_tile);
        }
        let (totals, heads) = (self.totals.of(scratch), self.heads.of(scratch));
        let per_tile = self.tiler.begin(rec, scratch, extent)?;
        if extent.len > self.tiler.tile {
            let args = scan_tree_totals::Args { extent, arrays, params, covered, totals, heads };
            rec.dispatch(&self.totals_kernel, &args, per_tile)?;
            rec.compute_barrier();
            let args = scan_tree_spine::Args { extent, arrays, params, totals, heads };
            rec.dispatch(&self.spine, &args, Grid::Linear(1))?;
            rec.compute_barrier();
        }
        let args = scan_tree_tiles::Args { extent, arrays, params, covered, totals, heads };
        rec.dispatch(&self.tiles, &args, per_tile)
    }
}
