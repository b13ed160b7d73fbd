//! The scan by a tree over the index's binary digits: for sums of floats, rows, segments and
//! halves.
//! `tree_common.glsl` explains it.

use super::kernels::constants::tree_common::{AT_MARKS, EACH_ROW, NEVER};
use super::kernels::{scan_tree_spine, scan_tree_sweep, scan_tree_tiles, scan_tree_totals};
use super::problem::{Method, Problem, QUAD_BYTES, Run};
use super::sweep::Sweep;
use super::tuning::Tuning;
use crate::device::ensure;
use crate::record::{Faults, Growing, ScratchLayout, check_loops, with_len};
use crate::tile::{Call, CustomKernels, Shape, Tiler};
use crate::{Cost, Device, Grid, Kernel, Limits, Recorder, Result};

/// A custom operator's leaf fills a sector of memory, with at most this many results.
const SECTOR_BYTES: u32 = 32;
const MOST_IN_LEAF: u32 = 4;
/// The spine waits for memory in each round of each invocation, so it has many.
const SPINE_WORKGROUP: u32 = 512;
/// Whether a node has a head.
const FLAG_BYTES: u32 = 4;

#[derive(Debug)]
struct Tree {
    totals_kernel: Kernel<scan_tree_totals::Args>,
    spine: Kernel<scan_tree_spine::Args>,
    tiles: Kernel<scan_tree_tiles::Args>,
    sweep: Option<Sweep<scan_tree_sweep::Args>>,
    tiler: Tiler,
    totals: Growing,
    heads: Growing,
    row_len: u32,
}

/// The workgroup and its leaves each, both powers of two, whose nodes fit shared memory.
fn fitted(limits: &Limits, problem: &Problem, tuning: Tuning) -> Result<(u32, u32)> {
    let sum_bytes = problem.custom.map_or(problem.format.sum_bytes(), |_| problem.output_bytes);
    let fits = |workgroup: u32, rows: u32| {
        // As SLOTS of tree_shared.glsl, and what look-back takes.
        let nodes = workgroup * rows + u32::BITS;
        let slots = nodes + nodes / 32;
        let others = if problem.is_exact() { limits.subgroup_shared_bytes(workgroup) } else { 0 };
        slots * (sum_bytes + FLAG_BYTES) + others + 5 * workgroup <= limits.shared_bytes
    };
    // A custom operator's rows count elements, and a leaf has several.
    let rows = tuning.rows / problem.custom.map_or(1, |_| leaf_len(problem));
    let (mut workgroup, mut rows) = (tuning.workgroup, 1 << rows.max(1).ilog2());
    while !fits(workgroup, rows) && workgroup > 1 {
        if rows > 1 { rows /= 2 } else { workgroup /= 2 }
    }
    ensure!(
        fits(workgroup, rows),
        LimitExceeded,
        "the device's {} bytes of shared memory are too few to scan rows or segments with a result \
         of {sum_bytes} bytes: use a smaller result type",
        limits.shared_bytes
    );
    Ok((workgroup, rows))
}

fn leaf_len(problem: &Problem) -> u32 {
    match problem.custom {
        Some(_) => 1 << (SECTOR_BYTES / problem.output_bytes.max(1)).clamp(1, MOST_IN_LEAF).ilog2(),
        None => QUAD_BYTES / problem.format.sum_bytes(),
    }
}

pub(super) fn build(
    device: &Device,
    layout: &mut ScratchLayout,
    problem: &Problem,
) -> Result<Box<dyn Method>> {
    let Problem { op, format, custom, exclusive, shape, max_len, .. } = *problem;
    let (tuning, limits) = (problem.tuning(device)?, device.limits());
    let ((workgroup, rows), run) = (fitted(limits, problem, tuning)?, leaf_len(problem));
    let tile = workgroup * rows * run;
    let tiler = Tiler::new(device, layout, max_len, tile, 1, 0)?;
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
            let builtin = $kernel::shader(device, $kernel::Variant { $($variant)* }, spec)?;
            let shader = CustomKernels::replace(custom, device, builtin)?;
            shader.in_halves(format.in_halves(), "source")
        }};
    }
    let (poll, spin) = (tuning.look_back.poll.min(workgroup), tuning.look_back.spin);
    let withhold_every = Faults::of(device).withhold_every;
    let sweep =
        || Ok(shader!(scan_tree_sweep {}, workgroup, exclusive, poll, spin, withhold_every));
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
        row_len: shape.row_len(max_len),
        tiler,
    }))
}

impl Method for Tree {
    fn cost(&self, problem: &Problem, len: u64, in_place: bool) -> Cost {
        if let Some(sweep) = Sweep::taking(&self.sweep, len, in_place) {
            return sweep.cost(problem, len);
        }
        let nodes = self.tiler.tiles(len) - 1;
        // Each round of the spine joins two levels, with three accesses for each pair of nodes.
        let pairs = (0..u32::BITS).step_by(2).map(|level| nodes >> (level + 1));
        let fetched = (0..=nodes).map(|tile| u64::from(tile.count_ones()));
        let flag_bytes = if problem.shape == Shape::Whole { 0 } else { FLAG_BYTES };
        Cost {
            dispatches: if nodes > 0 { 3 } else { (len > 0).into() },
            data_bytes: problem.data_bytes(len, nodes * u64::from(self.tiler.tile)),
            status_bytes: (nodes + 3 * pairs.sum::<u64>() + fetched.sum::<u64>())
                * u64::from(problem.result_bytes() + flag_bytes),
        }
    }

    fn record(&self, rec: &mut Recorder, call: &Call, run: Run) -> Result<()> {
        let Run { source, target, total, marks: covered, params, length, .. } = run;
        let (given, writes_total, row_len) =
            (call.given(length), run.writes_total.into(), self.row_len);
        macro_rules! args {
            ($kernel:ident { $($fields:tt)* }) => {
                with_len!(given, $kernel { params, writes_total, row_len, $($fields)* })
            };
        }
        if let Some(sweep) = Sweep::taking(&self.sweep, length.capacity.into(), run.in_place) {
            let (per_tile, status) = sweep.begin(rec, call, length)?;
            let args = args!(scan_tree_sweep { source, covered, target, total, status });
            return rec.dispatch(&sweep.kernel, args, per_tile);
        }
        let (totals, heads) = (self.totals.of(call.room), self.heads.of(call.room));
        let (source_at, target_at, total_at) = (0, 0, 0);
        let mut per_tile = Grid::Linear(run.single_tile());
        if length.capacity > self.tiler.tile {
            per_tile = self.tiler.begin(rec, call, length)?;
            let args =
                args!(scan_tree_totals { source, covered, totals, heads, target_at, total_at });
            rec.dispatch(&self.totals_kernel, args, per_tile)?;
            rec.compute_barrier();
            let args = args!(scan_tree_spine { totals, heads, source_at, target_at, total_at });
            rec.dispatch(&self.spine, args, Grid::Linear(1))?;
            rec.compute_barrier();
        }
        let args = args!(scan_tree_tiles { source, covered, totals, heads, target, total });
        rec.dispatch(&self.tiles, args, per_tile)
    }
}
