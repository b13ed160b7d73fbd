//! Generated from `kernels/select.rs`.

use crate::tile::CheckedExtent as Extent;

include!(concat!(env!("OUT_DIR"), "/select.rs"));
