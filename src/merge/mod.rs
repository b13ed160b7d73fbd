//! The merge of two sorted inputs, by merge path. The merge sort records its tiles too.

mod kernels;
mod operation;
mod plan;
#[cfg(feature = "standalone")]
mod slices;
mod tiles;

pub use operation::{Merge, MergeBuilder};
pub(crate) use tiles::{JOB_BYTES, MergeKernel, MergeShape, MergeTiles, Merging};
