//! The FFT's twins and benchmarks.

pub mod bench;
mod bench_convolution;
mod catalog;
pub mod placement;
pub mod problem;
pub mod support;
pub mod twin;

pub use bench::PLAN;

pub const OPERATION: crate::Operation = crate::Operation {
    benchmarks: bench::benchmarks,
    searches: bench::searches,
    catalog: catalog::catalog,
};
