//! Uses every public item of each release, with the signature that it had then.
//!
//! `use_api.py` writes a module at each release. Never edit one: if it no longer builds, neither do
//! the programs written against that release.
#![allow(unused, clippy::all)]

#[rustfmt::skip]
mod vkprim_0_1_0;
#[rustfmt::skip]
mod vkprim_build_0_1_0;
