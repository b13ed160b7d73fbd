//! The numbers of a transform.

use crate::types::{Bf16, F16, Storage};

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
