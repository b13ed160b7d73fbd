//! The twin, cases and benchmarks of sort and grade.

mod bench;
mod contracts;
mod costs;
mod field;
pub mod keys;
mod properties;
mod trial;
pub mod twin;

pub use bench::{benchmarks, searches};

use crate::Case;

pub fn cases() -> Vec<Case> {
    [properties::cases(), field::cases(), contracts::cases(), costs::cases()]
        .into_iter()
        .flatten()
        .collect()
}
