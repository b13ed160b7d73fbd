//! Merging by merge path: of two inputs, and round after round for a sort of any length.

mod operation;
mod plan;
#[cfg(feature = "standalone")]
mod slices;
mod sort;
mod tiles;

pub use operation::{Merge, MergeBuilder};
pub(super) use sort::{MergeSort, SortKernels};
