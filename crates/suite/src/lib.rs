//! vkprim's CPU twins, self-test cases and benchmarks.
//!
//! The tests and `vkprim selftest` run the same [`cases`], and `cargo bench` and `vkprim bench`
//! the same [`benchmarks`]. This crate has no stable API.

pub mod barriers;
pub mod bench;
pub mod bincount;
mod case;
pub mod drivers;
pub mod fft;
pub mod hardware;
pub mod parallel;
pub mod probe;
mod races;
mod record;
pub mod reduce;
mod rig;
pub mod scan;
pub mod select;
mod setup;
pub mod sort;

pub use case::{Case, Depth, expect_error, same};
pub use rig::{Guarded, Rig};
pub use setup::Setup;

/// The suite's own kernels, built as a user's are.
pub mod kernels {
    include!(concat!(env!("OUT_DIR"), "/kernels.rs"));
}

/// The suite's custom operators, built as a user's are.
pub mod operators {
    include!(concat!(env!("OUT_DIR"), "/operators.rs"));
}

/// Every case.
pub fn cases() -> Vec<Case> {
    let mut all = Vec::new();
    all.extend(record::cases());
    all.extend(sort::cases());
    all.extend(scan::cases());
    all.extend(reduce::cases());
    all.extend(select::cases());
    all.extend(bincount::cases());
    all.extend(fft::cases());
    all
}

/// Every benchmark, at the sizes that suit the device.
pub fn benchmarks(device: &vkprim::Device) -> Vec<bench::Benchmark> {
    let mut all = Vec::new();
    all.extend(bench::bandwidth::benchmarks(device));
    all.extend(sort::benchmarks(device));
    all.extend(scan::benchmarks(device));
    all.extend(reduce::benchmarks(device));
    all.extend(select::benchmarks(device));
    all.extend(bincount::benchmarks(device));
    all.extend(fft::benchmarks(device));
    all.extend(bench::custom::benchmarks(device));
    all
}

/// Every search of `vkprim tune`.
pub fn searches(device: &vkprim::Device) -> Vec<bench::Search> {
    let mut all = Vec::new();
    all.extend(sort::searches(device));
    all.extend(scan::searches(device));
    all.extend(reduce::searches(device));
    all.extend(select::searches(device));
    all.extend(bincount::searches(device));
    all.extend(fft::searches(device));
    all
}
