//! The dispatches and traffic of a radix sort, for a host length.

use super::tiled::{Passes, Tiled};
use super::{RADIX, passes};
use crate::Cost;
use crate::sort::problem::Problem;

pub(super) fn one_workgroup(problem: &Problem, len: u32) -> Cost {
    Cost { dispatches: 1, data_bytes: u64::from(len) * moved_per_key(problem, 1), status_bytes: 0 }
}

pub(super) fn tiled(sort: &Tiled, len: u32) -> Cost {
    let (problem, passes) = (&sort.problem, passes(&sort.problem));
    let tiles = len.div_ceil(sort.tuning.tile());
    let (rounds, table) = (u64::from(passes), u64::from(tiles) * u64::from(RADIX));
    let copies = u32::from(sort.layout.ends_with_copy());
    let (dispatches, key_reads, status_words) = match &sort.passes {
        Some(Passes::OneSweep { .. }) => {
            let offsets =
                u64::from(sort.offsets()) * u64::from(1 + tiles.min(sort.histogram_workgroups));
            // Per tile and digit: the offset and two publications, and a poll for all but the first.
            let polls = (table - u64::from(RADIX)) * u64::from(sort.tuning.poll);
            (1 + passes, 1, offsets + table + rounds * (3 * table + polls))
        }
        Some(Passes::ThreeStep { accumulate, .. }) => {
            let scan = accumulate.cost_in_place(table);
            let words = 2 * table + (scan.data_bytes + scan.status_bytes) / 4;
            (passes * (2 + scan.dispatches), rounds, rounds * words)
        }
        None => (0, 0, 0),
    };
    let per_key = match passes {
        0 => problem.value_bytes(),
        _ => key_reads * problem.key_bytes() + moved_per_key(problem, passes + copies),
    };
    Cost {
        dispatches: 1 + dispatches + copies,
        data_bytes: u64::from(len) * per_key,
        status_bytes: 4 * status_words,
    }
}

/// Each trip reads and writes a key and its value. A grade reads no index on its first trip, and
/// writes no key on its last.
fn moved_per_key(problem: &Problem, trips: u32) -> u64 {
    (problem.key_bytes() + problem.value_bytes())
        * u64::from(2 * trips - u32::from(problem.is_grade))
}
