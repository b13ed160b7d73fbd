//! The scan of a whole input, by an operator that may be grouped in any way.

use super::kernels::{scan_spine, scan_sweep, scan_tiles, scan_totals};
use super::problem::{Method, Problem, QUAD_BYTES, Run};
use super::sweep::Sweep;
use super::tuning::Tuning;
use crate::device::{Device, Result};
use crate::record::{Cost, Grid, Growing, Kernel, Recorder, ScratchLayout, check_loops};
use crate::tile::Tiler;

/// The spine keeps two runs of totals in registers, each of at most this many bytes and totals.
const RUN_BYTES: u32 = 64;
const MOST_IN_RUN: u32 = 4;
/// A bound on the loop rounds of the spine for one chunk: those over its runs and the levels of a
/// workgroup scan, and one for each this many invocations, whose totals that scan adds in turn.
const CHUNK_ROUNDS: u32 = 40;
const INVOCATIONS_PER_ROUND: u32 = 16;

#[derive(Debug)]
struct Plain {
    totals_kernel: Kernel<scan_totals::Args>,
    spine: Kernel<scan_spine::Args>,
    tiles: Kernel<scan_tiles::Args>,
    sweep: Option<Sweep<scan_sweep::Args>>,
    tiler: Tiler,
    totals: Growing,
    prefixes: Growing,
    workgroup: u32,
}

/// Without `SWEEPS` it always takes three steps, and a program does not link the sweep.
pub(super) fn build<const SWEEPS: bool>(
    device: &Device,
    layout: &mut ScratchLayout,
    problem: &Problem,
) -> Result<Box<dyn Method>> {
    let Problem { op, format, custom, exclusive, max_len, .. } = *problem;
    let (tuning, result_bytes) = (problem.tuning(device)?, problem.result_bytes());
    let tuning = match custom {
        Some(_) => tuning,
        None => tuning.fitting_quads(device.limits(), format.sum_bytes()),
    };
    let Tuning { workgroup, rows, look_back, .. } = tuning;
    let tile = workgroup * rows * custom.map_or(QUAD_BYTES / format.sum_bytes(), |_| 1);
    let staged = custom.is_some() && tuning.stages(device.limits(), result_bytes);

    let tiler = Tiler::new(device, layout, max_len, tile)?;
    let tiles = tiler.tiles(max_len.into());
    let run = (RUN_BYTES / result_bytes.max(1)).clamp(1, MOST_IN_RUN);
    let chunks = tiles.div_ceil((run * workgroup).into());
    check_loops(device, chunks * u64::from(CHUNK_ROUNDS + workgroup / INVOCATIONS_PER_ROUND))?;

    let (kind, wide, operator) = (format.kind as u32, format.wide, op as u32);
    macro_rules! shader {
        ($kernel:ident, $($spec:tt)*) => {{
            let spec = $kernel::Spec { workgroup, rows, kind, wide, operator, $($spec)* };
            let builtin = $kernel::shader(device, Default::default(), spec)?;
            problem.fit(device, builtin)?
        }};
    }
    let (poll, spin) = (look_back.poll, look_back.spin);
    let withhold_every = device.faults().withhold_every;
    let sweep = || Ok(shader!(scan_sweep, exclusive, poll, spin, withhold_every));
    Ok(Box::new(Plain {
        totals: tiler.per_tile(layout, "the tiles' totals", result_bytes.into())?,
        prefixes: tiler.per_tile(layout, "the tiles' prefixes", result_bytes.into())?,
        sweep: if SWEEPS {
            Sweep::new(device, layout, problem, tuning, tile, sweep)?
        } else {
            None
        },
        totals_kernel: Kernel::build(device, shader!(scan_totals, exclusive: false))?,
        spine: Kernel::build(device, shader!(scan_spine, exclusive: false, run))?,
        tiles: Kernel::build(device, shader!(scan_tiles, exclusive, staged).in_place())?,
        tiler,
        workgroup,
    }))
}

impl Method for Plain {
    fn cost(&self, problem: &Problem, len: u64, in_place: bool) -> Cost {
        if let Some(sweep) = Sweep::taking(&self.sweep, len, in_place) {
            return sweep.cost(problem, len);
        }
        let totals = self.tiler.tiles(len) - 1;
        Cost {
            dispatches: if totals > 0 { 3 } else { (len > 0).into() },
            data_bytes: problem.data_bytes(len, totals * u64::from(self.tiler.tile)),
            // A total is written and read; a prefix is written, and read by each invocation.
            status_bytes: totals * u64::from(problem.result_bytes() * (3 + self.workgroup)),
        }
    }

    fn record(&self, rec: &mut Recorder, run: Run) -> Result<()> {
        let Run { arrays, params, scratch, elements: extent, .. } = run;
        if let Some(sweep) = Sweep::taking(&self.sweep, extent.len.into(), run.in_place) {
            let (per_tile, status) = sweep.begin(rec, &run)?;
            let args = scan_sweep::Args { extent, arrays, params, status };
            return rec.dispatch(&sweep.kernel, &args, per_tile);
        }
        let (totals, prefixes) = (self.totals.of(scratch), self.prefixes.of(scratch));
        let per_tile = self.tiler.begin(rec, scratch, extent)?;
        if extent.len > self.tiler.tile {
            let args = scan_totals::Args { extent, arrays, params, totals };
            rec.dispatch(&self.totals_kernel, &args, per_tile)?;
            rec.compute_barrier();
            let args = scan_spine::Args { extent, arrays, params, totals, prefixes };
            rec.dispatch(&self.spine, &args, Grid::Linear(1))?;
            rec.compute_barrier();
        }
        rec.dispatch(&self.tiles, &scan_tiles::Args { extent, arrays, params, prefixes }, per_tile)
    }
}
