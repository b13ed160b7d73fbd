//! Sort and grade.

mod comparison;
mod grade;
mod in_place;
pub(crate) mod key;
pub(crate) mod plan;
mod prepare;
pub(crate) mod problem;
mod radix;

pub use grade::{Grade, GradeBuilder};
pub use in_place::{NoValues, Sort, SortBuilder};
pub use key::Key;
pub use problem::Algorithm;

mod kernels {
    include!(concat!(env!("OUT_DIR"), "/sort.rs"));
}
