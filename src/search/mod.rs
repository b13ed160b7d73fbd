//! Places in sorted keys: of needles, and of every value up to a limit.

mod bounds;
mod needles;
mod plan;
#[cfg(feature = "standalone")]
mod slices;

mod kernels {
    include!(concat!(env!("OUT_DIR"), "/search.rs"));
}

pub use bounds::{Bounds, BoundsBuilder};
pub use needles::{Search, SearchBuilder};
