//! Stream compaction, partition, gather, and indirect arguments from a count.

mod compact;
mod element;
mod filter;
mod gather;
mod indirect;
mod kernels;
mod plan;
#[cfg(feature = "standalone")]
mod slices;

pub use compact::{Indices, Select, SelectBuilder};
pub use filter::{Filter, FilterBuilder};
pub use gather::{Gather, GatherBuilder};
pub use indirect::{Indirect, IndirectBuilder};
