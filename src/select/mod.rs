//! Stream compaction, partition, gather, scatter, and indirect arguments from a count.

mod compact;
mod element;
mod filter;
mod gather;
mod groups;
mod indexing;
mod indirect;
mod kernels;
mod plan;
mod scatter;
#[cfg(feature = "standalone")]
mod slices;

pub use compact::{Indices, Select, SelectBuilder};
pub use filter::{Filter, FilterBuilder};
pub use gather::{Gather, GatherBuilder};
pub use indexing::ElementIndex;
pub use indirect::{Indirect, IndirectBuilder};
pub use scatter::{Scatter, ScatterBuilder};
