//! Fourier, cosine and sine transforms of any length in one to four dimensions, the inverse STFT, and
//! convolution.
//!
//! [`Fft`] and [`Convolution`] are described, built and recorded like every operation, with one
//! more step: their tables live in the caller's memory, and [`Uninitialized::initialize`] records
//! the commands that fill them. `docs/fft.md` is the manual.

mod builder;
mod convolution;
mod custom;
mod description;
mod ends;
mod initialize;
mod kernels;
mod kind;
mod layout;
mod overlap_add;
mod pipeline;
mod plan;
mod program;
mod ready;
mod real;
#[cfg(feature = "standalone")]
mod slices;
mod transform;

pub use builder::FftBuilder;
pub use convolution::{Convolution, ConvolutionBuilder, Mode};
pub use custom::{Load, Resource, Store};
#[doc(hidden)]
pub use custom::{LoadedEnd, LoadedExtra};
pub use description::Norm;
pub use initialize::Uninitialized;
pub use kind::Kind;
pub use layout::Layout;
pub use plan::Plan;
pub use real::{Complex, Real};
pub use transform::Fft;
