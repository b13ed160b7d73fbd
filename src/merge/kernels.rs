//! Generated from `kernels/merge.rs`.

use crate::tile::{CheckedExtent as Extent, OrderWords as Order};

include!(concat!(env!("OUT_DIR"), "/merge.rs"));
