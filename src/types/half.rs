//! Floats of 16 bits. They are a way to store numbers: kernels unpack them from 32-bit words, so no
//! device feature is needed, and compute in `f32`.

use std::fmt;

use bytemuck::{Pod, Zeroable};

use super::kernels::constants::halves;
use crate::device::Shader;

/// [`F16`] or [`Bf16`].
pub trait Half: Pod + Into<f32> + sealed::Half {}

pub(crate) mod sealed {
    pub trait Half {
        const STORAGE: super::Storage;
    }
}

/// How the caller stores `f32`s, as `halves.glsl` is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Storage {
    Whole = halves::WHOLE,
    F16 = halves::F16,
    Bf16 = halves::BF16,
}

impl Storage {
    /// The shader, where the binding with this name is stored so.
    pub(crate) fn fit<A>(self, shader: Shader<A>, name: &str) -> Shader<A> {
        shader.constant(halves::STORAGE_ID, self as u32).in_halves(self != Self::Whole, name)
    }
}

/// An IEEE 754 binary16. It has the layout of a `u16`, and of other crates' `f16`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(transparent)]
pub struct F16(u16);

/// A bfloat16: the upper half of an `f32`. It has the layout of a `u16`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(transparent)]
pub struct Bf16(u16);

const SIGN: u16 = 0x8000;

impl F16 {
    /// The bits by which an `f32`'s fraction is longer.
    const DROPPED_BITS: u32 = 13;
    /// The difference of the two exponents' biases, at the place of this type's exponent.
    const BIAS: u32 = (127 - 15) << 10;
    const INFINITY: u16 = 0x7C00;
    const QUIET_NAN: u16 = 0x7E00;
    const LEAST_NORMAL: u16 = 0x0400;
    /// The value of the last place of a denormal: 2^-24.
    const DENORMAL_STEP: f32 = 1.0 / (1 << 24) as f32;

    /// The nearest one, with ties to even.
    pub fn from_f32(value: f32) -> Self {
        let (sign, size) = ((value.to_bits() >> 16) as u16 & SIGN, value.abs());
        let magnitude = if size.is_nan() {
            Self::QUIET_NAN
        } else if size < Self(Self::LEAST_NORMAL).to_f32() {
            (size / Self::DENORMAL_STEP).round_ties_even() as u16
        } else {
            let rebiased = rounded_shift(size.to_bits(), Self::DROPPED_BITS) - Self::BIAS;
            rebiased.min(Self::INFINITY.into()) as u16
        };
        Self(sign | magnitude)
    }

    /// The same value, exactly.
    pub fn to_f32(self) -> f32 {
        let magnitude = self.0 & !SIGN;
        let size = match magnitude {
            ..Self::LEAST_NORMAL => (f32::from(magnitude) * Self::DENORMAL_STEP).to_bits(),
            Self::INFINITY.. => {
                f32::INFINITY.to_bits() | u32::from(magnitude) << Self::DROPPED_BITS
            }
            _ => (u32::from(magnitude) + Self::BIAS) << Self::DROPPED_BITS,
        };
        f32::from_bits(u32::from(self.0 & SIGN) << 16 | size)
    }
}

impl Bf16 {
    const QUIET: u16 = 0x0040;

    /// The nearest one, with ties to even.
    pub fn from_f32(value: f32) -> Self {
        match value.is_nan() {
            true => Self((value.to_bits() >> 16) as u16 | Self::QUIET),
            false => Self(rounded_shift(value.to_bits(), 16) as u16),
        }
    }

    /// The same value, exactly.
    pub fn to_f32(self) -> f32 {
        f32::from_bits(u32::from(self.0) << 16)
    }
}

/// `bits >> shift`, to the nearest, with ties to even.
fn rounded_shift(bits: u32, shift: u32) -> u32 {
    (bits + (1 << (shift - 1)) - 1 + (bits >> shift & 1)) >> shift
}

macro_rules! halves {
    ($($half:ident),*) => {$(
        impl $half {
            /// The number with these bits.
            pub const fn from_bits(bits: u16) -> Self {
                Self(bits)
            }

            /// Its bits.
            pub const fn to_bits(self) -> u16 {
                self.0
            }
        }

        impl Half for $half {}
        impl sealed::Half for $half {
            const STORAGE: Storage = Storage::$half;
        }

        impl From<$half> for f32 {
            fn from(half: $half) -> Self {
                half.to_f32()
            }
        }

        impl PartialEq for $half {
            fn eq(&self, other: &Self) -> bool {
                self.to_f32() == other.to_f32()
            }
        }

        impl fmt::Debug for $half {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.to_f32().fmt(f)
            }
        }
    )*};
}
halves!(F16, Bf16);

#[cfg(feature = "half-2")]
macro_rules! same_bits {
    ($($from:ty => $to:ty),*) => {$(
        /// Keeps the bits, those of a NaN too.
        impl From<$from> for $to {
            fn from(number: $from) -> Self {
                Self::from_bits(number.to_bits())
            }
        }
    )*};
}
#[cfg(feature = "half-2")]
same_bits!(F16 => ::half::f16, ::half::f16 => F16, Bf16 => ::half::bf16, ::half::bf16 => Bf16);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_values_convert_exactly() {
        let tiniest = 2f32.powi(-24);
        for (bits, value) in [(0x3C00, 1.0), (0xC100, -2.5), (0x7BFF, 65504.0), (1, tiniest)] {
            assert_eq!(F16::from_bits(bits).to_f32(), value);
        }
        assert_eq!(F16::from_f32(65520.0).to_f32(), f32::INFINITY);
        assert_eq!(F16::from_f32(-1e30).to_f32(), f32::NEG_INFINITY);
        assert_eq!(Bf16::from_bits(0xC020).to_f32(), -2.5);
        assert!(F16::from_f32(f32::NAN).to_f32().is_nan());
        assert!(Bf16::from_f32(f32::from_bits(0x7F80_0001)).to_f32().is_nan());
    }

    #[test]
    #[cfg(feature = "half-2")]
    fn every_value_goes_to_the_half_crate_and_back_unchanged() {
        let is_same = |ours: f32, theirs: f32| ours == theirs || ours.is_nan() && theirs.is_nan();
        for bits in 0..=u16::MAX {
            let (ours, theirs) = (F16(bits), ::half::f16::from(F16(bits)));
            assert!(is_same(ours.to_f32(), theirs.to_f32()), "{bits:#x}");
            assert_eq!(F16::from(theirs).0, bits);

            let (ours, theirs) = (Bf16(bits), ::half::bf16::from(Bf16(bits)));
            assert!(is_same(ours.to_f32(), theirs.to_f32()), "{bits:#x}");
            assert_eq!(Bf16::from(theirs).0, bits);
        }
    }

    #[test]
    fn every_value_rounds_to_the_nearest_with_ties_to_even() {
        let check = |largest: u16, widen: fn(u16) -> f32, narrow: fn(f32) -> u16| {
            for bits in 0..largest {
                let (low, high) = (widen(bits), widen(bits + 1));
                let middle = low + (high - low) / 2.0;
                assert_eq!(narrow(-low), bits | SIGN);
                assert_eq!(narrow(middle.next_down()), bits);
                assert_eq!(narrow(middle), bits + bits % 2);
                assert_eq!(narrow(middle.next_up()), bits + 1);
            }
        };
        check(0x7BFF, |bits| F16(bits).to_f32(), |value| F16::from_f32(value).0);
        check(0x7F7F, |bits| Bf16(bits).to_f32(), |value| Bf16::from_f32(value).0);
    }
}
