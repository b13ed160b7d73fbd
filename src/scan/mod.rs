//! Prefix scans.

mod builder;
mod kernels;
mod marks;
mod operation;
mod parts;
mod plain;
mod plan;
mod problem;
#[cfg(feature = "standalone")]
mod slices;
mod sweep;
mod tree;
mod tree_shape;
mod tuning;

pub use builder::ScanBuilder;
pub use operation::Scan;
