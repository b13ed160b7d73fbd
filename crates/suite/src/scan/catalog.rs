//! The forms that are built with no inputs, to see what compilers make of them.

use vkprim::Scan;

use crate::hardware::catalog::{Entry, entry, entry_of};

pub fn catalog() -> Vec<Entry> {
    vec![
        entry_of!("scan/u32", Scan::sum::<u32>()),
        entry_of!("scan/u64", Scan::sum::<u64>()),
        entry_of!("scan/f32", Scan::sum::<f32>()),
    ]
}
