//! Runs of equal keys, and what is built on them: unique, and scans and reductions by key.

mod find;
mod outputs;
mod reduce;
mod scan;
#[cfg(feature = "standalone")]
pub(crate) mod slices;
mod unique;

mod kernels {
    include!(concat!(env!("OUT_DIR"), "/runs.rs"));
}

pub use find::{Runs, RunsBuilder};
pub use outputs::RunSlices;
pub use reduce::{ReduceByKey, ReduceByKeyBuilder};
pub use scan::{ScanByKey, ScanByKeyBuilder};
pub use unique::{Unique, UniqueBuilder};

use crate::device::{Class, is_among};

pub(crate) const CLASSES: &[Class] =
    &[Class { name: "runs", revision: 1, has: |rest| is_among(rest, &[&["k32", "k64"]]) }];
