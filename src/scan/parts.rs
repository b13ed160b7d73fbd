//! The scan of rows or segments by an operator that rounds, where each has a tree of its own.
//! `parts.glsl` explains it.

use super::kernels::constants::part_range::PART_WORDS;
use super::kernels::constants::tree_common::NEVER;
use super::kernels::{scan_part_search, scan_part_spine, scan_part_tiles, scan_part_totals};
use super::problem::{Method, Problem, Run};
use super::tree;
use super::tree_shape::{TreeShape, node_accesses};
use crate::device::{Device, Result};
use crate::record::{Cost, Grid, Growing, Kernel, Recorder, ScratchLayout, check_loops};
use crate::tile::{Shape, Tiler};

const SEARCH_WORKGROUP: u32 = 64;
/// Each invocation stages one word of marks, a bit for each of its elements.
const MOST_ELEMENTS_EACH: u32 = u32::BITS;
/// Of shared memory in `part_leaves.glsl`: two words for each invocation, and a workgroup scan,
/// which takes 17 words for each 16 invocations or fewer.
const STAGED_BYTES: u32 = 13;
const LEAST_SCAN_BYTES: u32 = 4 * 17;

#[derive(Debug)]
struct Parts {
    /// `None` for rows, whose ends take no search.
    search: Option<Kernel<scan_part_search::Args>>,
    totals_kernel: Kernel<scan_part_totals::Args>,
    spine: Kernel<scan_part_spine::Args>,
    tiles: Kernel<scan_part_tiles::Args>,
    tiler: Tiler,
    totals: Growing,
    parts: Growing,
    row_len: u32,
}

/// For any operator. An exact one has no use for a tree of its own, and can take one pass.
pub(super) fn build(
    device: &Device,
    layout: &mut ScratchLayout,
    problem: &Problem,
) -> Result<Box<dyn Method>> {
    if problem.is_exact() {
        return tree::build(device, layout, problem);
    }
    let Problem { op, format, exclusive, shape, max_len, .. } = *problem;
    let staged_bytes = |workgroup, _| workgroup * STAGED_BYTES + LEAST_SCAN_BYTES;
    let mut tree =
        TreeShape::fitted(device.limits(), problem, problem.tuning(device)?, staged_bytes)?;
    tree.rows = tree.rows.min(MOST_ELEMENTS_EACH / tree.run);
    let TreeShape { workgroup, rows, run } = tree;
    let tiler = Tiler::new(device, layout, max_len, tree.tile())?;
    check_loops(device, tiler.tiles(max_len.into()) / u64::from(workgroup))?;

    let in_rows = matches!(shape, Shape::Rows { .. });
    let (kind, wide, operator) = (format.kind as u32, format.wide, op as u32);
    let (float64, storage) = (problem.adds_floats() && wide, format.storage as u32);
    macro_rules! shader {
        ($kernel:ident, exclusive: $exclusive:expr) => {{
            let (exclusive, restart) = ($exclusive, NEVER);
            let spec = $kernel::Spec {
                workgroup,
                rows,
                run,
                exclusive,
                restart,
                in_rows,
                kind,
                wide,
                operator,
                storage,
            };
            let builtin = $kernel::shader(device, $kernel::Variant { float64 }, spec)?;
            problem.fit(device, builtin.precise_only_for_order())?
        }};
    }
    let search = || {
        let spec = scan_part_search::Spec { workgroup: SEARCH_WORKGROUP };
        Kernel::build(device, scan_part_search::shader(device, Default::default(), spec)?)
    };
    Ok(Box::new(Parts {
        totals: tiler.per_tile(layout, "the chunks' totals", problem.result_bytes().into())?,
        parts: tiler.per_tile(layout, "the tiles' segments", 4 * PART_WORDS)?,
        search: (!in_rows).then(search).transpose()?,
        totals_kernel: Kernel::build(device, shader!(scan_part_totals, exclusive: false))?,
        spine: Kernel::build(device, shader!(scan_part_spine, exclusive: false))?,
        tiles: Kernel::build(
            device,
            shader!(scan_part_tiles, exclusive: exclusive)
                .in_place()
                .volatile(exclusive && device.core.ignores_aliased),
        )?,
        row_len: shape.row_len(max_len),
        tiler,
    }))
}

impl Parts {
    /// The longest part that `len` elements can have.
    fn longest(&self, len: u32) -> u32 {
        if self.search.is_some() { len } else { len.min(self.row_len) }
    }

    /// The chunks of a part that have another after them, and so a total in scratch.
    fn followed_chunks(&self, part_len: u32) -> u32 {
        part_len.saturating_sub(1) / self.tiler.tile
    }
}

impl Method for Parts {
    /// For segments it is that of one that covers all, which is the most.
    fn cost(&self, problem: &Problem, len: u64, _in_place: bool) -> Cost {
        let longest = self.longest(len as u32);
        if longest == 0 {
            return Cost::default();
        }
        let (whole_parts, rest) = (len / u64::from(longest), (len % u64::from(longest)) as u32);
        let [of_whole, of_rest] = [longest, rest].map(|len| u64::from(self.followed_chunks(len)));
        let reread = (whole_parts * of_whole + of_rest) * u64::from(self.tiler.tile);
        let accesses = whole_parts * node_accesses(of_whole) + node_accesses(of_rest);
        // Only the device knows where the segments end, so they also need a grid from it.
        let search_and_grid = if self.search.is_some() && of_whole > 0 { 2 } else { 0 };
        Cost {
            dispatches: search_and_grid + u32::from(of_whole > 0) + u32::from(of_whole > 1) + 1,
            data_bytes: problem.data_bytes(len, reread),
            status_bytes: accesses * u64::from(problem.result_bytes()),
        }
    }

    fn record(&self, rec: &mut Recorder, run: Run) -> Result<()> {
        let Run { arrays, params, scratch, elements: extent, marks: covered, .. } = run;
        let (totals, parts) = (self.totals.of(scratch), self.parts.of(scratch));
        let followed = self.followed_chunks(self.longest(extent.len));
        if let Some(search) = &self.search {
            let tile_len = self.tiler.tile;
            let args = scan_part_search::Args { extent: run.extent, covered, parts, tile_len };
            rec.dispatch(search, &args, Grid::Linear(followed.div_ceil(SEARCH_WORKGROUP)))?;
        }
        // After a search the length is on the device, so this ends with a barrier.
        let per_tile = self.tiler.begin(rec, scratch, extent)?;
        if followed > 0 {
            let args = scan_part_totals::Args { extent, arrays, params, covered, parts, totals };
            rec.dispatch(&self.totals_kernel, &args, per_tile)?;
            rec.compute_barrier();
        }
        if followed > 1 {
            let args = scan_part_spine::Args { extent, arrays, params, parts, totals };
            rec.dispatch(&self.spine, &args, per_tile)?;
            rec.compute_barrier();
        }
        let args = scan_part_tiles::Args { extent, arrays, params, covered, parts, totals };
        rec.dispatch(&self.tiles, &args, per_tile)
    }
}
