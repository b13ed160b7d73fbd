//! Generated from `kernels/top_k.rs`.

use crate::device::Bytes;
use crate::tile::{CheckedExtent as Extent, OrderWords as Order};

/// The struct in `common.glsl`.
#[derive(Clone, Copy, Debug)]
pub struct Select {
    pub k: u32,
    pub step: u32,
    pub source_keys: Bytes,
    pub target_keys: Bytes,
}

include!(concat!(env!("OUT_DIR"), "/top_k.rs"));
