//! Benchmark reports for people to read.

pub mod html;
pub mod kernels;
mod plot;
pub mod table;
mod targets;
