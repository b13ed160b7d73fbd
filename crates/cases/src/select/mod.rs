//! Cases for select, gather, scatter and indirect arguments.

mod cases;
mod indexed;
mod partition;

use vkprim_suite::Case;

pub fn cases() -> Vec<Case> {
    cases::cases().into_iter().chain(partition::cases()).chain(indexed::cases()).collect()
}
