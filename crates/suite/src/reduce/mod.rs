//! The reductions' CPU twins, cases and benchmarks.

mod bench;
mod buffers;
mod catalog;
mod rows;
mod segments;
mod textures;
pub mod twin;

use vkprim::ProfileEntry;

use crate::{Case, Rig};

pub const OPERATION: crate::Operation = crate::Operation {
    cases,
    benchmarks: bench::benchmarks,
    searches: bench::searches,
    catalog: catalog::catalog,
};

/// The 32-bit numbers in a tile of [`small`].
const TILE: usize = 128 * 5 * 4;

pub fn cases() -> Vec<Case> {
    [buffers::cases(), rows::cases(), segments::cases(), textures::cases()]
        .into_iter()
        .flatten()
        .collect()
}

/// Five rows are one batch of wide loads and a remainder.
fn small(rig: &Rig) -> anyhow::Result<Rig> {
    rig.tuned(ProfileEntry::new("reduce").set("workgroup", 128).set("rows", 5))
}
