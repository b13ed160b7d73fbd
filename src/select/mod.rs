//! Stream compaction, gather, and indirect arguments from a count.

mod compact;
mod element;
mod gather;
mod indirect;

mod kernels {
    include!(concat!(env!("OUT_DIR"), "/select.rs"));
}

pub use compact::{Indices, Select, SelectBuilder};
pub use gather::{Gather, GatherBuilder};
pub use indirect::{Indirect, IndirectBuilder};
