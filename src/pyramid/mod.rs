//! Pyramids: the mip levels of a texture's minimum, maximum or mean, or of a custom operator.

mod builder;
#[cfg(feature = "standalone")]
mod images;
mod kernels;
mod operation;
mod stage;

pub use builder::PyramidBuilder;
pub use operation::Pyramid;
