//! Setting every element to one value, by a kernel since a fill command needs costlier barriers.

mod kernels;
mod operation;

pub use operation::{Fill, FillBuilder};
