//! Cases for the pyramids.

mod cases;
mod contract;
mod outward;

use vkprim_suite::Case;

pub fn cases() -> Vec<Case> {
    [cases::cases(), outward::cases(), contract::cases()].into_iter().flatten().collect()
}
