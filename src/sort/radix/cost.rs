//! The dispatches and traffic of the parts of a radix sort, for a host length.

use super::route::Route;
use super::{RADIX, Tuning, passes};
use crate::sort::problem::Problem;
use crate::{Cost, Scan};

/// A dispatch that moves only a few words.
pub(super) const BOOKKEEPING: Cost = Cost { dispatches: 1, data_bytes: 0, status_bytes: 0 };

pub(super) fn total(parts: impl IntoIterator<Item = Cost>) -> Cost {
    parts.into_iter().fold(Cost::default(), |sum, part| Cost {
        dispatches: sum.dispatches + part.dispatches,
        data_bytes: sum.data_bytes + part.data_bytes,
        status_bytes: sum.status_bytes + part.status_bytes,
    })
}

/// Each trip reads and writes a key and its value. A grade reads no index on its first trip, and
/// writes no key on its last.
pub(super) fn moves(problem: &Problem, len: u32, trips: u32) -> Cost {
    let crossings = u64::from(2 * trips - u32::from(problem.is_grade));
    let data_bytes = u64::from(len) * (problem.key_bytes() + problem.value_bytes()) * crossings;
    Cost { dispatches: trips, data_bytes, status_bytes: 0 }
}

pub(super) fn last_copy(problem: &Problem, len: u32, route: &Route) -> Cost {
    match (route.ends_with_copy(), problem.is_grade) {
        (false, _) => Cost::default(),
        (true, false) => moves(problem, len, 1),
        (true, true) => Cost { data_bytes: u64::from(len) * problem.value_bytes(), ..BOOKKEEPING },
    }
}

pub(super) fn one_sweep(problem: &Problem, len: u32, tuning: Tuning, counts: [u32; 3]) -> Cost {
    let [segments, tiles, histograms] = counts.map(u64::from);
    let passes = passes(problem);
    // Per digit. A pass reads the offset and publishes twice for each tile, and polls for all
    // but a segment's first.
    let per_pass = segments + histograms + 3 * tiles + (tiles - segments) * u64::from(tuning.poll);
    let words = u64::from(RADIX) * (tiles + u64::from(passes) * per_pass);
    total([reads(problem, len, words), moves(problem, len, passes)])
}

pub(super) fn three_step(problem: &Problem, len: u32, tiles: u32, accumulate: &Scan<u32>) -> Cost {
    let counts = u64::from(tiles) * u64::from(RADIX);
    let scan = accumulate.cost_in_place(counts);
    let scan = Cost { data_bytes: 0, status_bytes: scan.data_bytes + scan.status_bytes, ..scan };
    let offsets = (0..passes(problem)).flat_map(|_| [reads(problem, len, 2 * counts), scan]);
    total(offsets.chain([moves(problem, len, passes(problem))]))
}

/// A dispatch that reads every key.
fn reads(problem: &Problem, len: u32, status_words: u64) -> Cost {
    Cost {
        dispatches: 1,
        data_bytes: u64::from(len) * problem.key_bytes(),
        status_bytes: 4 * status_words,
    }
}
