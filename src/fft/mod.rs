//! Fourier transforms of any length in one to three dimensions, and convolution.
//!
//! [`Fft`] and [`Convolution`] are described, built and recorded like every operation, with one
//! more step: their tables live in the caller's memory, and [`Uninitialized::initialize`] records
//! the commands that fill them. `docs/fft.md` is the manual.

mod builder;
mod convolution;
mod custom;
mod ends;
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
pub use custom::{Load, Resource, Store};
pub use initialize::Uninitialized;
pub use layout::Layout;
pub use plan::Plan;
pub use transform::Fft;

use crate::device::{Class, is_among};
use crate::tile::Storage;
use crate::{Bf16, F16};

pub(crate) const CLASSES: &[Class] =
    &[Class { name: "fft", revision: 1, has: |rest| is_among(rest, &[&["f32", "f64"]]) }];

/// A complex number: its real part, then its imaginary part.
pub type Complex<T> = [T; 2];

/// The numbers of a transform: `f32`, or `f64` where the host enabled
/// [`Features::FLOAT64`](crate::Features::FLOAT64). [`F16`] and [`Bf16`] are only how its arrays
/// are stored: it computes in `f32`, and rounds each result once.
pub trait Real: bytemuck::Pod + sealed::Sealed {}

macro_rules! reals {
    ($($real:ty: $computed:ty, $storage:ident;)*) => {$(
        impl Real for $real {}
        impl sealed::Sealed for $real {
            type Computed = $computed;
            const STORAGE: Storage = Storage::$storage;
        }
    )*};
}

reals! {
    f32: f32, Whole;
    f64: f64, Whole;
    F16: f32, F16;
    Bf16: f32, Bf16;
}

mod sealed {
    pub trait Sealed {
        type Computed;
        const STORAGE: super::Storage;
    }
}
