//! Key types, and their order-preserving encoding.

use bytemuck::Pod;

use super::half::{Bf16, F16};
use super::number::Kind;

/// A type that sorts on the GPU: `u32`, `i32`, `f32`, `u64`, `i64`, `f64`, [`F16`] or [`Bf16`].
/// None needs a device feature. Floats order as by `total_cmp`, or as in NumPy after a builder's
/// [`numpy_order`](crate::SortBuilder::numpy_order).
pub trait Key: Pod + sealed::Key {}

mod sealed {
    pub trait Key: std::fmt::Debug {
        const KIND: super::Kind;
        /// The top 32 bits of its infinity, or 0 for an integer.
        const INFINITY_BITS: u32;
    }
}

macro_rules! keys {
    ($($ty:ty: $kind:ident $infinity:literal),*) => {$(
        impl Key for $ty {}
        impl sealed::Key for $ty {
            const KIND: Kind = Kind::$kind;
            const INFINITY_BITS: u32 = $infinity;
        }
    )*};
}
keys!(u32: Unsigned 0, i32: Signed 0, u64: Unsigned 0, i64: Signed 0);
keys!(f32: Float 0x7F80_0000, f64: Float 0x7FF0_0000);
keys!(F16: Float 0x7C00_0000, Bf16: Float 0x7F80_0000);

/// The unsigned number that orders as `key` does.
pub(crate) fn encoded<K: Key>(key: K) -> u64 {
    let bytes = bytemuck::bytes_of(&key);
    let bits = match size_of::<K>() {
        2 => bytemuck::pod_read_unaligned::<u16>(bytes).into(),
        4 => bytemuck::pod_read_unaligned::<u32>(bytes).into(),
        _ => bytemuck::pod_read_unaligned::<u64>(bytes),
    };
    let width = 8 * size_of::<K>() as u32;
    let sign = 1 << (width - 1);
    match K::KIND {
        Kind::Unsigned => bits,
        Kind::Float if bits >= sign => bits ^ all_ones(width),
        Kind::Signed | Kind::Float => bits ^ sign,
    }
}

pub(crate) fn all_ones(width: u32) -> u64 {
    u64::MAX >> (64 - width)
}

/// The words that hold a `T`.
pub(crate) const fn words_of<T>() -> u32 {
    size_of::<T>().div_ceil(4) as u32
}
