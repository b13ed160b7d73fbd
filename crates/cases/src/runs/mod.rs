//! Cases for runs, unique, and scans and reductions by key.

mod by_key;
mod cases;

use vkprim::ProfileEntry;
use vkprim_suite::Case;

pub fn cases() -> Vec<Case> {
    cases::cases().into_iter().chain(by_key::cases()).collect()
}

/// Of [`small_entry`].
const TILE: usize = 128 * 4;

fn small_entry() -> ProfileEntry {
    ProfileEntry::new("runs").set("workgroup", 128).set("rows", 4)
}
