//! The built-in number types on the CPU, and inputs made of them.

use std::cmp::Ordering;
use std::fmt::Debug;

use anyhow::Result;
use fastrand::Rng;
use vkprim::{Len, Number};

use crate::{Guarded, Rig};

/// What the CPU twins need of a number.
pub trait Twin: Number + Debug + Send + Sync {
    /// The identities of the minimum and the maximum.
    const HIGHEST: Self;
    const LOWEST: Self;
    const FLOAT: bool;

    /// Wraps, for integers.
    fn plus(self, other: Self) -> Self;
    /// As `total_cmp`, for floats.
    fn order(self, other: Self) -> Ordering;
    fn to_f64(self) -> f64;
    fn from_f64(value: f64) -> Self;

    fn is_nan(self) -> bool {
        self.to_f64().is_nan()
    }

    /// Skips an `other` that is NaN, as does `greater`.
    fn lesser(self, other: Self) -> Self {
        if !other.is_nan() && other.order(self).is_lt() { other } else { self }
    }

    fn greater(self, other: Self) -> Self {
        if !other.is_nan() && other.order(self).is_gt() { other } else { self }
    }
}

macro_rules! twins {
    ($($t:ty: $float:literal, $low:ident, $high:ident, $plus:path, $order:path;)*) => {$(
        impl Twin for $t {
            const HIGHEST: Self = Self::$high;
            const LOWEST: Self = Self::$low;
            const FLOAT: bool = $float;

            fn plus(self, other: Self) -> Self {
                $plus(self, other)
            }
            fn order(self, other: Self) -> Ordering {
                $order(&self, &other)
            }
            fn to_f64(self) -> f64 {
                self as f64
            }
            fn from_f64(value: f64) -> Self {
                value as Self
            }
        }
    )*};
}

twins! {
    u32: false, MIN, MAX, Self::wrapping_add, Ord::cmp;
    i32: false, MIN, MAX, Self::wrapping_add, Ord::cmp;
    u64: false, MIN, MAX, Self::wrapping_add, Ord::cmp;
    i64: false, MIN, MAX, Self::wrapping_add, Ord::cmp;
    f32: true, NEG_INFINITY, INFINITY, std::ops::Add::add, Self::total_cmp;
    f64: true, NEG_INFINITY, INFINITY, std::ops::Add::add, Self::total_cmp;
}

/// Any bit patterns: for floats, NaN and denormals among them.
#[inline(never)]
pub fn random_bits<T: bytemuck::Pod>(len: usize, seed: u64) -> Vec<T> {
    let mut all = vec![T::zeroed(); len];
    Rng::with_seed(seed).fill(bytemuck::cast_slice_mut(&mut all));
    all
}

/// Numbers whose sums do not depend on the grouping: any integers, or small whole floats.
#[inline(never)]
pub fn summable<T: Twin>(len: usize, seed: u64) -> Vec<T> {
    if !T::FLOAT {
        return random_bits(len, seed);
    }
    let mut rng = Rng::with_seed(seed);
    (0..len).map(|_| T::from_f64(rng.i32(-9..=9).into())).collect()
}

/// Nothing, one element, and lengths round the edges of a tile and of many tiles.
pub fn lengths(tile: usize, many: usize) -> Vec<usize> {
    vec![0, 1, 5, tile - 1, tile, tile + 1, 2 * tile + 3, many * tile, many * tile + 1]
}

/// A length, and the word that holds it if it is on the device.
pub struct AnyLen {
    pub len: Len,
    pub word: Guarded<u32>,
}

impl AnyLen {
    pub fn new(rig: &Rig, len: usize, on_device: bool) -> Result<Self> {
        // At byte 4, as in a draw command.
        let word = rig.guarded(&[len as u32], 1)?;
        Ok(Self {
            len: if on_device { Len::Device(word.slice) } else { Len::Host(len as u64) },
            word,
        })
    }
}
