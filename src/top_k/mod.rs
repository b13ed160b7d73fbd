//! The k best keys of each row.

mod kernels;
mod operation;
mod plan;
mod rows;
mod select;
#[cfg(feature = "standalone")]
mod slices;

pub use operation::{TopK, TopKBuilder};
