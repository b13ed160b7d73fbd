//! Generated from `kernels/sort.rs`.

use crate::device::Bytes;
use crate::tile::{CheckedExtent as Extent, OrderWords as Order};

/// What one dispatch of the radix sort reads and writes: the struct in `data.glsl`.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub source_keys: Bytes,
    pub source_values: Bytes,
    pub target_keys: Bytes,
    pub target_values: Bytes,
    pub flags: u32,
    pub index_bits: u32,
}

/// The same for the sorts that compare: the struct in `items.glsl`.
#[derive(Clone, Copy, Debug)]
pub struct Items {
    pub source_keys: Bytes,
    pub source_values: Bytes,
    pub target_keys: Bytes,
    pub values: Bytes,
    pub absolute: bool,
    pub has_source_values: bool,
    pub writes_keys: bool,
}

include!(concat!(env!("OUT_DIR"), "/sort.rs"));
