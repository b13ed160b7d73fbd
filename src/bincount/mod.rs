//! Counts and deterministic sums by bin.

mod bins;
mod builder;
mod clear;
mod input_order;
mod kernels;
mod operation;
mod order_free;
mod partition;
mod pass;
mod plan;
mod problem;
mod sharing;
mod single_runs;
#[cfg(feature = "standalone")]
pub(crate) mod slices;
mod stretches;
mod texture;
mod weight;
mod wide_runs;

pub use builder::BincountBuilder;
pub use operation::{Bincount, Counts};
pub use problem::Summation;
pub use texture::{TexelMap, TextureHistogram, TextureHistogramBuilder};
pub use weight::{BinIndex, Weight};
