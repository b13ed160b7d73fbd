//! Reductions of buffers, segments and textures.

mod builder;
mod element;
mod kernels;
mod operation;
mod operator;
mod plan;
#[cfg(feature = "standalone")]
mod slices;
mod texels;

pub use builder::ReduceBuilder;
pub use element::Reducible;
pub use operation::Reduce;
pub use texels::{TextureReduce, TextureReduceBuilder};
