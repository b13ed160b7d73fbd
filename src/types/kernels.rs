//! Generated from `kernels/types.rs`.

include!(concat!(env!("OUT_DIR"), "/types.rs"));
