//! The twin, cases and benchmarks of sort and grade.

mod bench;
mod comparison;
mod contracts;
mod costs;
mod custom;
mod field;
pub mod keys;
mod narrow;
mod operation;
mod out_of_place;
mod properties;
mod ranges;
mod segments;
pub mod traffic;
mod trial;
pub mod twin;
mod workload;

pub use bench::{benchmarks, searches};

use crate::Case;

pub fn cases() -> Vec<Case> {
    let radix = [properties::cases(), field::cases(), contracts::cases(), costs::cases()];
    radix
        .into_iter()
        .chain([ranges::cases(), narrow::cases(), out_of_place::cases()])
        .chain([segments::cases(), comparison::cases(), custom::cases()])
        .flatten()
        .collect()
}
