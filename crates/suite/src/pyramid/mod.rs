//! The pyramids' CPU twin, cases and benchmarks.

mod bench;
mod cases;
mod catalog;
mod contract;
mod outward;
pub mod texels;
pub mod twin;

pub const OPERATION: crate::Operation = crate::Operation {
    cases: || [cases::cases(), outward::cases(), contract::cases()].into_iter().flatten().collect(),
    benchmarks: bench::benchmarks,
    searches: bench::searches,
    catalog: catalog::catalog,
};
