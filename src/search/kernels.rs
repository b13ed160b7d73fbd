//! Generated from `kernels/search.rs`.

use crate::tile::{CheckedExtent as Extent, OrderWords as Order};

include!(concat!(env!("OUT_DIR"), "/search.rs"));
