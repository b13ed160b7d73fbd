//! The k best keys of each row.

mod best_of_tiles;
mod kernels;
mod operation;
mod plan;
mod radix_select;
mod rows;
mod segments;
mod selection;
#[cfg(feature = "standalone")]
mod slices;
mod start;
mod tuning;

pub use operation::{TopK, TopKBuilder};
pub(crate) use plan::{Kernels, Options, Plan};
