//! The pyramids' CPU twin and benchmarks.

mod bench;
mod catalog;
pub mod texels;
pub mod twin;

pub const OPERATION: crate::Operation = crate::Operation {
    benchmarks: bench::benchmarks,
    searches: bench::searches,
    catalog: catalog::catalog,
};
