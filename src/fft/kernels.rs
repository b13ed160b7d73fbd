//! Generated from `kernels/fft.rs`.

include!(concat!(env!("OUT_DIR"), "/fft.rs"));
