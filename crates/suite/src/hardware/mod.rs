//! What can be known about hardware GPUs without one: whether the default tuning fits their limits,
//! and what a maker's shader compiler makes of the kernels.

pub mod catalog;
pub mod compiled;
pub mod families;

pub use catalog::{Entry, Needs, catalog};
