//! Generated from `kernels/fill.rs`.

use crate::tile::CheckedExtent as Extent;

include!(concat!(env!("OUT_DIR"), "/fill.rs"));
