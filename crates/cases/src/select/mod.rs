//! Cases for select, gather, scatter and indirect arguments.

mod arrays;
mod cases;
mod indexed;
mod partition;

use vkprim_suite::Case;

pub fn cases() -> Vec<Case> {
    [cases::cases(), partition::cases(), indexed::cases(), arrays::cases()]
        .into_iter()
        .flatten()
        .collect()
}
