//! Benchmark reports for people to read.

pub mod html;
mod plot;
pub mod table;
mod targets;
