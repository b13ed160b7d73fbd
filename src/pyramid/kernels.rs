//! Generated from `kernels/pyramid.rs`.

include!(concat!(env!("OUT_DIR"), "/pyramid.rs"));
