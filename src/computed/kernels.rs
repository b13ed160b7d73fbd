//! Generated from `kernels/computed.rs`.

use crate::tile::CheckedExtent as Extent;

include!(concat!(env!("OUT_DIR"), "/computed.rs"));
