//! The pyramids' CPU twin, cases and benchmarks.

mod bench;
mod cases;
mod catalog;
mod contract;
pub mod texels;
pub mod twin;

pub const OPERATION: crate::Operation = crate::Operation {
    cases: || [cases::cases(), contract::cases()].into_iter().flatten().collect(),
    benchmarks: bench::benchmarks,
    searches: bench::searches,
    catalog: catalog::catalog,
};
