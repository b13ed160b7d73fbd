//! Generated from `kernels/tile.rs`.

use super::extent::CheckedExtent as Extent;

include!(concat!(env!("OUT_DIR"), "/tile.rs"));
