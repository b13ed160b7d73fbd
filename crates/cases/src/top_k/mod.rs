//! Cases for top-k.

mod cases;
mod segments;

use vkprim_suite::Case;

pub fn cases() -> Vec<Case> {
    cases::cases().into_iter().chain(segments::cases()).collect()
}
