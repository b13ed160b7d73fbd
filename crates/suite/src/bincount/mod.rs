//! Bincount's CPU twins, cases and benchmarks.

mod bench;
mod costs;
mod counts;
mod histograms;
mod sums;
mod trial;
pub mod twin;

pub use bench::{benchmarks, searches};

use crate::Case;

pub fn cases() -> Vec<Case> {
    [counts::cases(), sums::cases(), histograms::cases(), costs::cases()]
        .into_iter()
        .flatten()
        .collect()
}
