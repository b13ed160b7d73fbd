//! Cases for sort and grade.

mod comparison;
mod contracts;
pub(crate) mod costs;
mod custom;
mod field;
mod growth;
mod halves;
mod lengths;
mod merging;
mod narrow;
mod numpy;
mod out_of_place;
mod properties;
mod ranges;
mod segments;
pub mod traffic;
pub(crate) mod trial;

use vkprim_suite::Case;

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
