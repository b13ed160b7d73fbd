//! Runs of equal keys, and what is built on them: unique, and scans and reductions by key.

mod find;
mod kernels;
mod outputs;
mod reduce;
mod scan;
#[cfg(feature = "standalone")]
pub(crate) mod slices;
mod unique;

pub use find::{Runs, RunsBuilder};
pub use outputs::RunSlices;
pub use reduce::{ReduceByKey, ReduceByKeyBuilder};
pub use scan::{ScanByKey, ScanByKeyBuilder};
pub use unique::{Unique, UniqueBuilder};
