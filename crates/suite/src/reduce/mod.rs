//! The reductions' CPU twins and benchmarks.

mod bench;
mod catalog;
pub mod twin;

pub const OPERATION: crate::Operation = crate::Operation {
    benchmarks: bench::benchmarks,
    searches: bench::searches,
    catalog: catalog::catalog,
};
