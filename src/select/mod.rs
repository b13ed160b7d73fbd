//! Stream compaction, gather, and indirect arguments from a count.

mod compact;
mod gather;
mod indirect;

mod kernels {
    include!(concat!(env!("OUT_DIR"), "/select.rs"));
}

pub use compact::{Indices, Select, SelectBuilder};
pub use gather::{Gather, GatherBuilder};
pub use indirect::{Indirect, IndirectBuilder};

use crate::Result;
use crate::device::ensure;

/// Shaders address whole words, and a part of one may belong to a neighbour.
fn check_element(bytes: u64) -> Result<()> {
    ensure!(
        bytes > 0 && bytes.is_multiple_of(4),
        InvalidArgument,
        "an element takes {bytes} bytes; pad it to a multiple of 4"
    );
    Ok(())
}
