//! Bincount's CPU twins and benchmarks.

mod bench;
mod bench_histograms;
mod bench_wide;
mod catalog;
pub mod trial;
pub mod twin;

pub const OPERATION: crate::Operation = crate::Operation {
    benchmarks: bench::benchmarks,
    searches: bench::searches,
    catalog: catalog::catalog,
};
