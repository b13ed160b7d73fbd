//! Sort and grade.

mod builder;
mod comparison;
mod grade;
mod kernels;
mod linked;
mod method;
mod operation;
mod plan;
mod prepare;
mod problem;
mod radix;
mod radix_kernels;
mod run;
#[cfg(feature = "standalone")]
pub(crate) mod slices;
mod tiling;

pub use builder::SortBuilder;
pub use grade::{Grade, GradeBuilder};
pub(crate) use linked::Methods;
pub(crate) use method::Method;
pub use operation::Sort;
pub(crate) use plan::Plan;
pub use problem::Algorithm;
pub(crate) use problem::{Payload, Placement, Problem, Request};
pub(crate) use radix::sort_of_short_rows;
pub(crate) use radix_kernels::RadixKernels;
pub(crate) use run::{Run, Slices};
