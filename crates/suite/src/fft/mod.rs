//! The FFT's twins and benchmarks.

pub mod bench;
mod bench_convolution;
mod bench_stft;
mod catalog;
pub mod placement;
pub mod problem;
pub mod stft;
pub mod support;
pub mod trig;
pub mod twin;

pub use bench::PLAN;

pub const OPERATION: crate::Operation = crate::Operation {
    benchmarks: bench::benchmarks,
    searches: bench::searches,
    catalog: catalog::catalog,
};
