//! Custom operators that are read at run time, for the C interface and the command line. None of it
//! is a stable API: Rust programs compile their operators in a build script.

mod file;
mod operator;

pub use crate::record::OperatorInputs;
pub use operator::{LoadedOperator, LoadedParams};
