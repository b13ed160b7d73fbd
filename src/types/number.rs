//! The number types of the built-in operators.

use bytemuck::Pod;

use super::half::{Half, Storage};
use super::kernels::constants::number;
use crate::device::{Device, Features, Result, ensure};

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
    pub storage: Storage,
}

impl Format {
    /// For kernels that have no use for one.
    pub const UNUSED: Self = <u32 as sealed::Sealed>::FORMAT;

    /// The same numbers, stored as `H`.
    pub const fn stored_as<H: Half>(self) -> Self {
        Self { storage: H::STORAGE, ..self }
    }

    pub fn in_halves(self) -> bool {
        self.storage != Storage::Whole
    }

    /// As kernels compute with it, and as it lies in scratch and in sums.
    pub fn sum_bytes(self) -> u32 {
        if self.wide { 8 } else { 4 }
    }

    /// As the caller's input has it.
    pub fn stored_bytes(self) -> u32 {
        if self.in_halves() { 2 } else { self.sum_bytes() }
    }

    pub const fn is_float(self) -> bool {
        matches!(self.kind, Kind::Float)
    }
}

macro_rules! numbers {
    ($($number:ty: $kind:ident),*) => {$(
        impl Number for $number {}
        impl sealed::Sealed for $number {
            const FORMAT: Format =
                Format { kind: Kind::$kind, wide: size_of::<Self>() == 8, storage: Storage::Whole };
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

pub(crate) use sealed::Sealed;
