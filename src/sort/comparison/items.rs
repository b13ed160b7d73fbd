//! What the sorts that compare move: each key with its first index.

use super::tuning::{Tuning, item_bytes};
use crate::device::{Bytes, Device, Result};
use crate::record::{Growing, ScratchLayout};
use crate::sort::kernels::Items;
use crate::sort::problem::{Placement, Problem};
use crate::sort::run::Run;

/// The `Spec` of `$kernel`, which includes `items.glsl`.
macro_rules! item_spec {
    ($kernel:ident, $items:expr, $problem:expr) => {
        $kernel::Spec {
            workgroup: $items.tuning.workgroup,
            vkp_short: $items.tuning.short,
            vkp_value_words: $problem.value_words,
            vkp_makes_indices: $problem.makes_indices,
        }
    };
}
pub(super) use item_spec;

/// The tuning and scratch of `items.glsl`.
#[derive(Debug)]
pub(super) struct ItemSpace {
    pub tuning: Tuning,
    /// The two sides, and the spare values.
    regions: [Growing; 3],
}

impl ItemSpace {
    /// For quicksorts of up to `longest` items each.
    pub fn new(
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
    pub fn bytes_moved(&self, problem: &Problem, len: u32) -> [u64; 2] {
        let item = problem.key_bytes() + 4;
        let spare = u64::from(problem.placement == Placement::InPlace) * problem.value_bytes();
        let ends = problem.input_bytes() + 2 * spare + problem.result_bytes();
        let partitions = len.div_ceil(self.tuning.short).next_power_of_two().ilog2();
        [ends + 2 * item, item * u64::from(3 * partitions + 2)]
    }

    /// The argument `items`, and then the bindings `first_side`, `second_side` and `spare`. Of
    /// `source_values` and `spare`, the one that has no values gets its entry of `unused`.
    pub fn bind(&self, problem: &Problem, run: &Run, unused: [Bytes; 2]) -> (Items, [Bytes; 3]) {
        let [first_side, second_side, spare] = self.regions.map(|region| region.of(run.scratch));
        // Out of place nothing overwrites the caller's values, so they can be read at the end.
        let has_source_values =
            problem.placement != Placement::InPlace && problem.input_bytes() > problem.key_bytes();
        let items = Items {
            source_keys: run.from.keys,
            source_values: if has_source_values { run.from.values } else { unused[0] },
            target_keys: run.to.keys,
            values: run.to.values,
            absolute: problem.absolute,
            has_source_values,
            writes_keys: problem.writes_keys(),
        };
        (items, [first_side, second_side, if has_source_values { unused[1] } else { spare }])
    }
}
