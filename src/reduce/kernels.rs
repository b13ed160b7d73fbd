//! Generated from `kernels/reduce.rs`.

use crate::tile::CheckedExtent as Extent;

include!(concat!(env!("OUT_DIR"), "/reduce.rs"));
