//! Sort and grade.

mod grade;
mod in_place;
pub(crate) mod key;
mod plan;
mod problem;
mod radix;

pub use grade::{Grade, GradeBuilder};
pub use in_place::{NoValues, Sort, SortBuilder};
pub use key::Key;

mod kernels {
    include!(concat!(env!("OUT_DIR"), "/sort.rs"));
}
