//! The types of values and of weights.

use bytemuck::Pod;

use crate::types::{Bf16, F16, Format, Number, Sealed};

/// `u32`, `i32`, `u64` or `i64`: a value that is its own bin.
pub trait BinIndex: Number {}

impl BinIndex for u32 {}
impl BinIndex for i32 {}
impl BinIndex for u64 {}
impl BinIndex for i64 {}

/// A [`Number`], or a [`Half`](crate::Half), whose sums are `f32`.
pub trait Weight: Pod + sealed::Weight {
    /// What a bin holds.
    type Sum: Number;
}

mod sealed {
    pub trait Weight {
        const WEIGHT: super::Format;
    }
}

impl<N: Number> Weight for N {
    type Sum = N;
}

impl<N: Number> sealed::Weight for N {
    const WEIGHT: Format = N::FORMAT;
}

macro_rules! half_weights {
    ($($half:ty),*) => {$(
        impl Weight for $half {
            type Sum = f32;
        }

        impl sealed::Weight for $half {
            const WEIGHT: Format = f32::FORMAT.stored_as::<$half>();
        }
    )*};
}
half_weights!(F16, Bf16);
