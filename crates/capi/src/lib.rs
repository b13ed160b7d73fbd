//! The C interface of vkprim. `include/vkprim.h` is generated from this crate.
//!
//! Each operation's `create` function picks the Rust types that its description names, and keeps
//! the built operation in a closure over the C struct of its arguments.
#![warn(missing_docs)]
#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

pub mod custom;
pub mod data;
pub mod device;
pub mod operation;
pub mod recording;
pub mod result;
pub mod view;
pub mod vulkan;

/// The operations, each with its description, its arguments and their functions.
pub mod operations {
    pub mod bincount;
    mod computed;
    pub mod convolution;
    pub mod fft;
    pub mod fill;
    mod fused;
    pub mod gather;
    pub mod indirect;
    pub mod merge;
    pub mod pyramid;
    pub mod reduce;
    pub mod runs;
    pub mod scan;
    pub mod scatter;
    pub mod search;
    pub mod select;
    pub mod sort;
    pub mod top_k;
}

mod pointers;
mod required;
