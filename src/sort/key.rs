//! Key types and their order.

use std::ops::Range;

use bytemuck::Pod;

use crate::Result;
use crate::device::ensure;
use crate::scan::custom::CustomKernels;

/// A type that sorts on the GPU: `u32`, `i32`, `f32`, `u64`, `i64` or `f64`. None needs a device
/// feature. Floats order as by `total_cmp`.
pub trait Key: Pod + sealed::Key {}

pub(crate) mod sealed {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Kind {
        Unsigned,
        Signed,
        Float,
    }

    pub trait Key {
        const KIND: Kind;
    }
}

use sealed::Kind;

macro_rules! keys {
    ($($ty:ty: $kind:ident),*) => {$(
        impl Key for $ty {}
        impl sealed::Key for $ty {
            const KIND: Kind = Kind::$kind;
        }
    )*};
}
keys!(u32: Unsigned, i32: Signed, f32: Float, u64: Unsigned, i64: Signed, f64: Float);

/// The order of a sort or grade.
#[derive(Clone, Debug)]
pub(crate) struct Order {
    pub key_words: u32,
    pub kind: Kind,
    pub descending: bool,
    /// Of the key's order-preserving unsigned encoding.
    pub bits: Range<u32>,
    /// A user's `less`, in place of the encoding.
    pub custom: Option<CustomKernels>,
}

impl Order {
    pub fn of<K: Key>() -> Self {
        Self::new::<K>(K::KIND, None)
    }

    pub fn new<K>(kind: Kind, custom: Option<CustomKernels>) -> Self {
        let key_words = size_of::<K>() as u32 / 4;
        Self { key_words, kind, descending: false, bits: 0..32 * key_words, custom }
    }

    /// As `key.glsl` takes it.
    pub fn encoding(&self) -> [u32; 3] {
        let all = |condition: bool| if condition { u32::MAX } else { 0 };
        let sign = all(self.kind != Kind::Unsigned) << 31;
        [all(self.kind == Kind::Float), all(self.descending), all(self.descending) ^ sign]
    }

    pub fn bit_range(&self) -> [u32; 2] {
        [self.bits.start, self.bits.end]
    }
}

pub(crate) fn check_bits(bits: &Range<u32>, width: u32) -> Result<()> {
    ensure!(
        bits.start <= bits.end && bits.end <= width,
        InvalidArgument,
        "bits {bits:?} are not a range within the key's 0..{width}"
    );
    Ok(())
}
