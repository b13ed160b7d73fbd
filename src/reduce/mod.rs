//! Reductions of buffers, segments and textures.

mod builder;
mod columns;
mod element;
mod kernels;
mod operation;
mod operator;
mod plan;
mod request;
#[cfg(feature = "standalone")]
mod slices;
mod texels;
mod tiles;

pub use builder::ReduceBuilder;
pub use element::Reducible;
pub use operation::Reduce;
pub use texels::{TextureReduce, TextureReduceBuilder};
