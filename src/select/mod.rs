//! Stream compaction, partition, gather, and indirect arguments from a count.

mod compact;
mod element;
mod filter;
mod gather;
mod indirect;
mod plan;
#[cfg(feature = "standalone")]
mod slices;

mod kernels {
    include!(concat!(env!("OUT_DIR"), "/select.rs"));
}

pub use compact::{Indices, Select, SelectBuilder};
pub use filter::{Filter, FilterBuilder};
pub use gather::{Gather, GatherBuilder};
pub use indirect::{Indirect, IndirectBuilder};

use crate::device::Class;

pub(crate) const CLASSES: &[Class] = &[Class { name: "select", revision: 1, has: str::is_empty }];
