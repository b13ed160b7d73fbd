//! Cases for select, gather and indirect arguments.

mod cases;
mod partition;

use vkprim_suite::Case;

pub fn cases() -> Vec<Case> {
    cases::cases().into_iter().chain(partition::cases()).collect()
}
