//! Sorts that compare keys: quicksort, and enumeration sort, which is built on it.

/// The `Args` of `$kernel`, which includes `items.glsl`.
macro_rules! item_args {
    ($kernel:ident, $items:expr, $problem:expr, $run:expr, $state:expr, $by_columns:expr) => {{
        let [first_side, second_side, spare_values] =
            $items.regions.map(|r| r.of($run.room));
        let gives_values = super::gives_values($problem);
        let (spare, given) =
            if gives_values { ($state, $run.from.values) } else { (spare_values, $state) };
        *order_args!($kernel, $problem.order, {
            source_keys: $run.from.keys,
            target_keys: $run.to.keys,
            values: $run.to.values,
            offsets: $run.offsets,
            capacity: $run.capacity,
            row_len: $problem.row_len(),
            by_columns: $by_columns,
            absolute: $problem.absolute.into(),
            gives_values: gives_values.into(),
            writes_keys: $problem.writes_keys().into(),
            longest: $items.tuning.longest,
            first_side,
            second_side,
            spare,
            given,
        })
    }};
}

/// The `Spec` of `$kernel`, which includes `items.glsl`.
macro_rules! item_spec {
    ($kernel:ident, $items:expr, $problem:expr) => {
        $kernel::Spec {
            workgroup: $items.tuning.workgroup,
            vkp_short: $items.tuning.short,
            vkp_value_words: $problem.value_words,
            vkp_makes_indices: $problem.makes_indices,
            ranged: $problem.order.range.is_some(),
            half_keys: $problem.order.half_keys,
        }
    };
}

mod enumeration;
mod quicksort;
mod tuning;

pub(super) use enumeration::Enumeration;
pub(super) use quicksort::Quicksort;
use tuning::Tuning;

use super::problem::{Placement, Problem};
use crate::record::{Growing, ScratchLayout};
use crate::{Device, Result};

/// The tuning and scratch of `items.glsl`.
#[derive(Debug)]
struct Items {
    tuning: Tuning,
    /// The two sides, and the spare values.
    regions: [Growing; 3],
}

impl Items {
    /// For quicksorts of up to `longest` items each.
    fn new(
        device: &Device,
        problem: &Problem,
        tuning: Tuning,
        longest: u32,
        layout: &mut ScratchLayout,
    ) -> Result<Self> {
        tuning.check_loops(device, longest)?;
        let (items, in_place) =
            ("the keys with their indices", problem.placement == Placement::InPlace);
        let regions = [
            problem.per_key(layout, items, true, item_bytes(problem))?,
            problem.per_key(layout, items, longest > tuning.short, item_bytes(problem))?,
            problem.per_key(layout, "the values", in_place, problem.value_bytes())?,
        ];
        Ok(Self { tuning, regions })
    }

    /// The bytes that one element moves from the caller to an item and back, and in a quicksort
    /// of `len` items whose pivots split evenly.
    fn bytes_moved(&self, problem: &Problem, len: u32) -> [u64; 2] {
        let item = problem.key_bytes() + 4;
        let spare = u64::from(problem.placement == Placement::InPlace) * problem.value_bytes();
        let ends = problem.input_bytes() + 2 * spare + problem.result_bytes();
        let partitions = len.div_ceil(self.tuning.short).next_power_of_two().ilog2();
        [ends + 2 * item, item * u64::from(3 * partitions + 2)]
    }
}

/// Whether the caller's own values can be read at the end, since nothing overwrites them.
fn gives_values(problem: &Problem) -> bool {
    problem.placement != Placement::InPlace && problem.input_bytes() > problem.key_bytes()
}

/// The most that a key and its index take. The index is padded to the key's alignment, which
/// divides its size.
fn item_bytes(problem: &Problem) -> u64 {
    let key = 4 * u64::from(problem.order.key_words);
    key + (1 << key.trailing_zeros().min(5))
}
