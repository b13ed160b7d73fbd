//! The twin, cases and benchmarks of sort and grade.

mod bench;
mod catalog;
mod comparison;
mod contracts;
mod costs;
mod custom;
mod field;
mod growth;
mod halves;
pub mod keys;
mod lengths;
mod merging;
mod narrow;
mod numpy;
mod operation;
mod out_of_place;
mod properties;
mod ranges;
mod segments;
pub mod traffic;
mod trial;
pub mod twin;
mod workload;

use crate::Case;

pub const OPERATION: crate::Operation = crate::Operation {
    cases,
    benchmarks: bench::benchmarks,
    searches: bench::searches,
    catalog: catalog::catalog,
};

pub fn cases() -> Vec<Case> {
    let radix = [properties::cases(), field::cases(), contracts::cases(), costs::cases()];
    radix
        .into_iter()
        .chain([ranges::cases(), narrow::cases(), out_of_place::cases(), growth::cases()])
        .chain([lengths::cases(), segments::cases(), comparison::cases(), custom::cases()])
        .chain([halves::cases(), merging::cases(), numpy::cases()])
        .flatten()
        .collect()
}
