//! Generated from `kernels/runs.rs`.

use crate::tile::{CheckedExtent as Extent, OrderWords as Order};

include!(concat!(env!("OUT_DIR"), "/runs.rs"));
