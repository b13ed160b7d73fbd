//! Sorts, grades and top-k by keys that a user's GLSL computes, and may drop.

mod builder;
mod kernels;
mod keys;
mod operation;
mod ordering;
mod plan;

pub use builder::ComputedBuilder;
pub use operation::Computed;
