//! Each page of the manual as the documentation of a module, so that `cargo test` runs its
//! examples.
#![cfg(doctest)]

include!(concat!(env!("OUT_DIR"), "/pages.rs"));
