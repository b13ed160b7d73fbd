//! Places in sorted keys: of needles, and of every value up to a limit.

mod bounds;
mod kernels;
mod needles;
mod plan;
#[cfg(feature = "standalone")]
mod slices;

pub use bounds::{Bounds, BoundsBuilder};
pub use needles::{Search, SearchBuilder};
