//! Cases for bincount.

mod costs;
mod counts;
mod histograms;
mod partition;
mod sums;
mod wide;

use vkprim::ProfileEntry;
use vkprim_suite::{Case, Depth, Rig};

pub fn cases() -> Vec<Case> {
    let all = [
        counts::cases(),
        sums::cases(),
        partition::cases(),
        histograms::cases(),
        costs::cases(),
        wide::cases(),
    ];
    all.into_iter().flatten().collect()
}

/// Drivers take seconds to compile the sort's usual tile, which has cases of its own.
fn with_small_sort(rig: &Rig) -> anyhow::Result<Rig> {
    // With a loop cap or without, one kernel then serves.
    let entry = ProfileEntry::new("sort").set("strategy", "one-sweep").set("spin", 64);
    if rig.depth == Depth::Full { Ok(rig.clone()) } else { rig.tuned(entry.set("keys", 3)) }
}

/// The same for bincount's own tiles, in cases whose promise does not depend on their size.
fn with_small_tiles(rig: &Rig) -> anyhow::Result<Rig> {
    with_small_sort(rig)?.tuned(ProfileEntry::new("bincount.atomic").set("rows", 1))
}
