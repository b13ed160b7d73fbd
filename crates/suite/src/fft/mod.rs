//! The FFT's twins, cases and benchmarks.

mod bench;
mod bench_convolution;
mod catalog;
mod contract;
mod convolution;
mod custom;
mod fused;
mod known;
mod placement;
mod problem;
mod support;
mod transforms;
pub mod twin;

pub use bench::PLAN;

use crate::Case;

pub const OPERATION: crate::Operation = crate::Operation {
    cases,
    benchmarks: bench::benchmarks,
    searches: bench::searches,
    catalog: catalog::catalog,
};

pub fn cases() -> Vec<Case> {
    let groups = [
        transforms::cases(),
        known::cases(),
        convolution::cases(),
        contract::cases(),
        fused::cases(),
        custom::cases(),
    ];
    let named = |case: Case| Case { name: format!("fft/{}", case.name), ..case };
    groups.into_iter().flatten().map(named).collect()
}
