//! The twin and benchmarks of sort and grade.

mod bench;
mod catalog;
pub mod keys;
pub mod operation;
pub mod twin;
mod workload;

pub const OPERATION: crate::Operation = crate::Operation {
    benchmarks: bench::benchmarks,
    searches: bench::searches,
    catalog: catalog::catalog,
};
