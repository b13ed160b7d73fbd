//! The dispatches and traffic of the parts of a radix sort, for a host length and the worst keys.

use super::passes::Passes;
use super::tuning::Tuning;
use crate::record::Cost;
use crate::scan::Scan;
use crate::sort::problem::Problem;

const PACKED_BYTES: u64 = 4;

/// One pass from the caller's input to the caller's result.
pub(super) fn direct(problem: &Problem, len: u32) -> Cost {
    Cost {
        data_bytes: u64::from(len) * (problem.input_bytes() + problem.result_bytes()),
        ..Cost::bookkeeping(1)
    }
}

/// All passes. Between two of them the data are written and read.
pub(super) fn moves(problem: &Problem, len: u32, passes: Passes) -> Cost {
    let whole = u64::from(passes.key_stops()) * (problem.key_bytes() + problem.value_bytes());
    let between = 2 * (whole + u64::from(passes.packed) * PACKED_BYTES);
    let unread_keys = u64::from(passes.digits == 0 && !problem.writes_keys()) * problem.key_bytes();
    let bytes = problem.input_bytes() - unread_keys + between + problem.result_bytes();
    Cost { dispatches: passes.count, data_bytes: u64::from(len) * bytes, status_bytes: 0 }
}

/// What one sweep adds to the moves.
pub(super) fn one_sweep(problem: &Problem, len: u32, tuning: Tuning, counts: [u32; 3]) -> Cost {
    let [segments, tiles, histograms] = counts.map(u64::from);
    // Per digit. A pass reads the offset and publishes twice for each tile, and polls for all
    // but a segment's first.
    let per_pass =
        segments + histograms + 3 * tiles + (tiles - segments) * u64::from(tuning.waits.poll);
    let words = u64::from(tuning.shape.radix())
        * (tiles + u64::from(tuning.shape.passes(problem).digits) * per_pass);
    reads(u64::from(len) * problem.key_bytes(), words)
}

/// What the three steps add to the moves, where each pass has this many `counts`.
pub(super) fn three_step(
    problem: &Problem,
    len: u32,
    passes: Passes,
    counts: u64,
    accumulate: &Scan<u32>,
) -> Cost {
    let scan = accumulate.cost_in_place(counts);
    let scan = Cost { data_bytes: 0, status_bytes: scan.data_bytes + scan.status_bytes, ..scan };
    Cost::total((0..passes.digits).flat_map(|pass| {
        let key = if passes.packed_after(pass) { PACKED_BYTES } else { problem.key_bytes() };
        [reads(u64::from(len) * key, 2 * counts), scan]
    }))
}

/// A dispatch that reads every key.
fn reads(data_bytes: u64, status_words: u64) -> Cost {
    Cost { dispatches: 1, data_bytes, status_bytes: 4 * status_words }
}
