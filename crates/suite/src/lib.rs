//! vkprim's CPU twins and benchmarks, and the rig that the cases of `vkprim-cases` run on.
//!
//! `cargo bench` and `vkprim bench` run the same [`benchmarks`]. This crate has no stable API.

pub mod barriers;
pub mod bench;
pub mod bincount;
mod case;
pub mod computed;
pub mod fft;
mod fill;
pub mod hardware;
mod merge;
pub mod probe;
pub mod pyramid;
mod races;
pub mod reduce;
mod rig;
pub mod runs;
pub mod scan;
pub mod search;
pub mod select;
mod setup;
pub mod sort;
pub mod top_k;

use bench::{Benchmark, Search};
use hardware::catalog::Entry;
use vkprim::Device;

pub use case::{Case, Depth, expect_error, same};
pub use rig::{Guarded, Output, Rig};
pub use setup::Setup;

/// The suite's own kernels, built as a user's are.
pub mod kernels {
    include!(concat!(env!("OUT_DIR"), "/kernels.rs"));
}

/// The suite's custom operators, built as a user's are.
pub mod operators {
    include!(concat!(env!("OUT_DIR"), "/operators.rs"));
}

/// All that the suite has for one operation. Its module gives this as `OPERATION`.
pub struct Operation {
    pub benchmarks: fn(&Device) -> Vec<Benchmark>,
    pub searches: fn(&Device) -> Vec<Search>,
    /// What `vkprim kernels` and the checks for hardware build.
    pub catalog: fn() -> Vec<Entry>,
}

const OPERATIONS: &[Operation] = &[
    sort::OPERATION,
    top_k::OPERATION,
    computed::OPERATION,
    merge::OPERATION,
    search::OPERATION,
    runs::OPERATION,
    scan::OPERATION,
    reduce::OPERATION,
    select::OPERATION,
    fill::OPERATION,
    bincount::OPERATION,
    fft::OPERATION,
    pyramid::OPERATION,
];

fn of_each<T>(part: impl FnMut(&Operation) -> Vec<T>) -> impl Iterator<Item = T> {
    OPERATIONS.iter().flat_map(part)
}

/// Every benchmark, at the sizes that suit the device.
pub fn benchmarks(device: &Device) -> Vec<Benchmark> {
    let mut all = bench::bandwidth::benchmarks(device);
    all.extend(of_each(|operation| (operation.benchmarks)(device)));
    all.extend(bench::custom::benchmarks(device));
    all
}

/// Every search of `vkprim tune`.
pub fn searches(device: &Device) -> Vec<Search> {
    of_each(|operation| (operation.searches)(device)).collect()
}
