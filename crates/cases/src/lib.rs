//! vkprim's self-test. The tests and `vkprim selftest` run the same [`cases`].
//!
//! They are apart from the suite's twins and benchmarks so that a release need not optimise them:
//! they are long, and spend their time in the driver. This crate has no stable API.

mod batch;
mod bincount;
pub mod computed;
pub mod drivers;
mod fft;
mod fill;
mod growth;
mod hazards;
mod large;
mod merge;
mod outputs;
mod pyramid;
mod reach;
mod record;
mod reduce;
mod runs;
mod scan;
mod search;
mod select;
pub mod sort;
mod tile;
mod top_k;
mod views;

use vkprim_suite::Case;

/// Every case.
pub fn cases() -> Vec<Case> {
    let groups = [
        record::cases(),
        tile::cases(),
        growth::cases(),
        hazards::cases(),
        outputs::cases(),
        sort::cases(),
        top_k::cases(),
        computed::cases(),
        merge::cases(),
        search::cases(),
        runs::cases(),
        scan::cases(),
        reduce::cases(),
        select::cases(),
        fill::cases(),
        bincount::cases(),
        fft::cases(),
        pyramid::cases(),
        reach::cases(),
        views::cases(),
        large::cases(),
        batch::cases(),
    ];
    groups.into_iter().flatten().collect()
}
