//! Generated from `kernels/bincount.rs`.

use crate::device::Bytes;
use crate::tile::CheckedExtent as Extent;

/// What is binned, and into what: the struct in `push.glsl`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Binning {
    pub range: [f32; 3],
    pub bins: u32,
    pub rows: u32,
    pub values: Bytes,
    pub weights: Bytes,
    pub ignored: Bytes,
}

/// How a pass shares its tiles out among workgroups.
#[derive(Clone, Copy, Debug)]
pub struct Sharing {
    /// The workgroups to aim for.
    pub groups: u32,
    /// Enough to pay for clearing and flushing a histogram, so that the time grows with length
    /// plus bins.
    pub least_each: u32,
    pub most_each: u32,
}

include!(concat!(env!("OUT_DIR"), "/bincount.rs"));
