//! The forms that are built with no inputs, to see what compilers make of them.

use vkprim::{Algorithm, F16, Grade, Sort};

use crate::hardware::catalog::{Entry, entry, entry_of};

pub fn catalog() -> Vec<Entry> {
    let pairs = || Sort::keys::<u32>().values::<u32>();
    vec![
        entry_of!("sort/keys", Sort::keys::<u32>()),
        entry_of!("sort/pairs", pairs()),
        entry_of!("sort/keys-u64", Sort::keys::<u64>()),
        entry_of!("sort/pairs-u64", Sort::keys::<u64>().values::<u32>()),
        entry_of!("sort/wide-pairs", Sort::keys::<u32>().values::<u64>()),
        // An odd number of passes, which ends with a copy.
        entry_of!("sort/24-bits", pairs().bits(0..24)),
        entry_of!("sort/wide-pairs-u64", Sort::keys::<u64>().values::<u64>()),
        entry_of!("sort/grade", Grade::keys::<f32>()),
        entry_of!("sort/depth-range", Grade::keys::<f32>().key_range(0.1..=1000.0)),
        entry_of!("sort/halves", Sort::keys::<F16>().values::<u32>()),
        entry_of!("sort/merging", pairs().algorithm(Algorithm::Quicksort)),
        entry_of!("segmented/pairs", pairs().max_segments(1000)),
        entry_of!(
            "segmented/wide-pairs-u64",
            Sort::keys::<u64>().values::<u64>().max_segments(1000)
        ),
        entry_of!("segmented/quicksort", pairs().algorithm(Algorithm::Quicksort).row_len(2048)),
    ]
}
