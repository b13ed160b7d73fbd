//! The number types of the built-in operators.

use bytemuck::Pod;

use super::kernels::constants::number;
use crate::device::ensure;
use crate::{Device, Features, Result};

/// `u32`, `i32`, `f32`, `u64`, `i64` or `f64`.
///
/// Only scans and reductions that add `f64`s need a device feature, [`Features::FLOAT64`].
pub trait Number: Pod + sealed::Sealed {}

pub(crate) mod sealed {
    pub trait Sealed {
        const FORMAT: super::Format;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Kind {
    Unsigned = number::UNSIGNED,
    Signed = number::SIGNED,
    Float = number::FLOAT,
}

/// A number type, as kernels are told of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub kind: Kind,
    /// Whether it has 64 bits.
    pub wide: bool,
}

impl Format {
    /// As kernels compute with it, and as it lies in scratch and in sums.
    pub fn sum_bytes(self) -> u32 {
        if self.wide { 8 } else { 4 }
    }

    /// As the caller stores it. Every type so far is stored as it is summed.
    pub fn stored_bytes(self) -> u32 {
        self.sum_bytes()
    }

    pub fn is_float(self) -> bool {
        self.kind == Kind::Float
    }
}

macro_rules! numbers {
    ($($number:ty: $kind:ident),*) => {$(
        impl Number for $number {}
        impl sealed::Sealed for $number {
            const FORMAT: Format = Format { kind: Kind::$kind, wide: size_of::<Self>() == 8 };
        }
    )*};
}

numbers!(u32: Unsigned, i32: Signed, f32: Float, u64: Unsigned, i64: Signed, f64: Float);

pub(crate) fn require_float64(device: &Device, what: &str) -> Result<()> {
    ensure!(
        device.features().contains(Features::FLOAT64),
        Unsupported,
        "{what} needs shaderFloat64, which is not enabled on {}; enable it and name \
         Features::FLOAT64 to the Host, or use f32",
        device.info().name
    );
    Ok(())
}
