//! Generated from `kernels/scan.rs`.

use crate::device::Bytes;
use crate::tile::CheckedExtent as Extent;

/// The struct in `push.glsl`.
#[derive(Clone, Copy, Debug)]
pub struct Arrays {
    pub source: Bytes,
    pub target: Bytes,
    pub total: Bytes,
    pub writes_total: bool,
    pub initial: Bytes,
    pub reads_initial: bool,
}

include!(concat!(env!("OUT_DIR"), "/scan.rs"));
