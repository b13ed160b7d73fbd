//! Cases for the reductions.

mod buffers;
mod rows;
mod segments;
mod textures;
mod wide;

use vkprim::ProfileEntry;
use vkprim_suite::{Case, Rig};

/// The 32-bit numbers in a tile of [`small`].
const TILE: usize = 128 * 5 * 4;

pub fn cases() -> Vec<Case> {
    [buffers::cases(), rows::cases(), segments::cases(), textures::cases(), wide::cases()]
        .into_iter()
        .flatten()
        .collect()
}

/// Five rows are one batch of wide loads and a remainder.
fn small(rig: &Rig) -> anyhow::Result<Rig> {
    rig.tuned(ProfileEntry::new("reduce").set("workgroup", 128).set("rows", 5))
}
