//! Fourier transforms of any length in one to three dimensions, and convolution.
//!
//! [`Fft`] and [`Convolution`] are described, built and recorded like every operation, with one
//! more step: their tables live in the caller's memory, and [`Uninitialized::initialize`] records
//! the commands that fill them. `docs/fft.md` is the manual.

mod builder;
mod convolution;
mod initialize;
mod layout;
mod pipeline;
mod plan;
mod program;
mod ready;
#[cfg(feature = "standalone")]
mod slices;
mod transform;

mod kernels {
    include!(concat!(env!("OUT_DIR"), "/fft.rs"));
}

pub use builder::{FftBuilder, Norm};
pub use convolution::{Convolution, ConvolutionBuilder, Mode};
pub use initialize::Uninitialized;
pub use layout::Layout;
pub use plan::Plan;
pub use transform::Fft;

use crate::device::{Class, is_among};

pub(crate) const CLASSES: &[Class] =
    &[Class { name: "fft", revision: 1, has: |rest| is_among(rest, &[&["f32", "f64"]]) }];

/// A complex number: its real part, then its imaginary part.
pub type Complex<T> = [T; 2];

/// The precision of a transform: `f32`, or `f64` where the host enabled
/// [`Features::FLOAT64`](crate::Features::FLOAT64).
pub trait Real: bytemuck::Pod + sealed::Sealed {}

impl Real for f32 {}
impl Real for f64 {}

mod sealed {
    pub trait Sealed {}
    impl Sealed for f32 {}
    impl Sealed for f64 {}
}
