//! The forms that are built with no inputs, to see what compilers make of them.

use vkprim::{F16, Scan};

use crate::hardware::catalog::{Entry, entry, entry_of};

pub fn catalog() -> Vec<Entry> {
    vec![
        entry_of!("scan/u32", Scan::sum::<u32>()),
        entry_of!("scan/u64", Scan::sum::<u64>()),
        entry_of!("scan/f32", Scan::sum::<f32>()),
        entry_of!("scan/f32-initial", Scan::sum::<f32>().with_initial()),
        entry_of!("scan/rows", Scan::sum::<u32>().row_len(1000)),
        entry_of!("scan/f32-rows", Scan::sum::<f32>().row_len(1000)),
        entry_of!("scan/f16-segments", Scan::sum::<f32>().stored_as::<F16>().max_segments(1000)),
    ]
}
