//! Sort and grade on the CPU: Rust's stable sort.

use std::cmp::Ordering;
use std::fmt::Debug;
use std::ops::Range;

use bytemuck::Pod;

use crate::operators::layered;

/// A key type on the CPU.
pub trait TwinKey: Pod + Debug + Send + Sync {
    const BITS: u32 = 8 * size_of::<Self>() as u32;
    /// The extremes, and values that are easily put in the wrong place.
    const EDGES: &[Self];
    fn compare(&self, other: &Self) -> Ordering;
    /// The order-preserving unsigned encoding.
    fn encoded(self) -> u64;
    /// The key with the low bits of `bits`.
    fn from_low_bits(bits: u64) -> Self;
    /// The key whose encoding is the low bits of `encoding`.
    fn decoded(encoding: u64) -> Self {
        let (encoding, sign) = (encoding & u64::MAX >> (64 - Self::BITS), 1 << (Self::BITS - 1));
        let keys = [encoding, encoding ^ sign, !encoding].map(Self::from_low_bits);
        keys.into_iter().find(|key| key.encoded() == encoding).unwrap_or(keys[0])
    }
}

macro_rules! integers {
    ($($ty:ty),*) => {$(
        impl TwinKey for $ty {
            const EDGES: &[Self] = &[Self::MIN, Self::MAX, Self::MAX - 1, 0, 1, !0];
            fn compare(&self, other: &Self) -> Ordering {
                self.cmp(other)
            }
            fn encoded(self) -> u64 {
                self.abs_diff(Self::MIN).into()
            }
            fn from_low_bits(bits: u64) -> Self {
                bits as Self
            }
        }
    )*};
}
integers!(u8, i8, u16, i16, u32, i32, u64, i64);

macro_rules! floats {
    ($($ty:ty: $bits:ty),*) => {$(
        impl TwinKey for $ty {
            const EDGES: &[Self] = &[
                0.0, -0.0, Self::INFINITY, Self::NEG_INFINITY, Self::NAN, -Self::NAN,
                Self::from_bits(1), Self::from_bits(!0), Self::from_bits(!0 >> 1),
            ];
            fn compare(&self, other: &Self) -> Ordering {
                self.total_cmp(other)
            }
            fn encoded(self) -> u64 {
                let bits = self.to_bits();
                (if self.is_sign_negative() { !bits } else { bits | !(!0 >> 1) }).into()
            }
            fn from_low_bits(bits: u64) -> Self {
                Self::from_bits(bits as $bits)
            }
        }
    )*};
}
floats!(f32: u32, f64: u64);

macro_rules! halves {
    ($($ty:ty: $infinity:literal),*) => {$(
        impl TwinKey for $ty {
            const EDGES: &[Self] = &[
                Self::from_bits(0), Self::from_bits(0x8000), Self::from_bits(1),
                Self::from_bits($infinity), Self::from_bits($infinity | 0x8000),
                Self::from_bits(!0), Self::from_bits(!0 >> 1),
            ];
            fn compare(&self, other: &Self) -> Ordering {
                self.to_f32().total_cmp(&other.to_f32())
            }
            fn encoded(self) -> u64 {
                let bits = self.to_bits();
                (if bits >= 0x8000 { !bits } else { bits | 0x8000 }).into()
            }
            fn from_low_bits(bits: u64) -> Self {
                Self::from_bits(bits as u16)
            }
        }
    )*};
}
halves!(vkprim::F16: 0x7C00, vkprim::Bf16: 0x7F80);

impl TwinKey for layered::Key {
    const EDGES: &[Self] = &[Self { layer: i32::MIN, depth: f32::INFINITY, tag: 0 }];

    fn compare(&self, other: &Self) -> Ordering {
        self.layer.cmp(&other.layer).then(other.depth.total_cmp(&self.depth))
    }

    fn encoded(self) -> u64 {
        self.layer.encoded() << 32 | (-self.depth).encoded()
    }

    fn from_low_bits(bits: u64) -> Self {
        Self {
            layer: (bits % 5) as i32 - 2,
            depth: (bits >> 8 & 63) as f32,
            tag: (bits >> 32) as u32,
        }
    }
}

/// The direction, and the bits that are compared (`None` for whole keys).
#[derive(Clone, Debug, Default)]
pub struct Order {
    pub descending: bool,
    pub bits: Option<Range<u32>>,
    /// The bits of the two keys that all others are clamped to.
    pub range: Option<[u64; 2]>,
}

impl Order {
    /// The same order with keys clamped to `low..=high`.
    pub fn within<K: TwinKey>(self, low: K, high: K) -> Self {
        let bits = |key: K| {
            let mut bytes = [0; 8];
            bytes[..size_of::<K>()].copy_from_slice(bytemuck::bytes_of(&key));
            u64::from_le_bytes(bytes)
        };
        Self { range: Some([low, high].map(bits)), ..self }
    }

    pub fn ends<K: TwinKey>(&self) -> Option<[K; 2]> {
        self.range.map(|ends| ends.map(K::from_low_bits))
    }

    pub fn compare<K: TwinKey>(&self, a: &K, b: &K) -> Ordering {
        let clamped = |key: &K| match self.ends() {
            Some([low, _]) if key.compare(&low).is_lt() => low,
            Some([_, high]) if key.compare(&high).is_gt() => high,
            _ => *key,
        };
        let (a, b) = (&clamped(a), &clamped(b));
        let field = |key: &K, bits: &Range<u32>| {
            let distance = key.encoded() - self.ends().map_or(0, |[low, _]: [K; 2]| low.encoded());
            (u128::from(distance) % (1 << bits.end)) >> bits.start
        };
        let ascending = match &self.bits {
            None => a.compare(b),
            Some(bits) => field(a, bits).cmp(&field(b, bits)),
        };
        if self.descending { ascending.reverse() } else { ascending }
    }

    #[inline(never)]
    pub fn grade<K: TwinKey>(&self, keys: &[K]) -> Vec<u32> {
        let mut pairs: Vec<(K, u32)> = keys.iter().copied().zip(0..).collect();
        pairs.sort_by(|a, b| self.compare(&a.0, &b.0));
        pairs.into_iter().map(|pair| pair.1).collect()
    }

    /// Whether `order` is what [`Order::grade`] gives, in linear time. Indices that strictly
    /// ascend by (key, index) cannot repeat, so there is only one such list.
    pub fn is_grade<K: TwinKey>(&self, keys: &[K], order: &[u32]) -> bool {
        if order.len() != keys.len() || order.iter().any(|&index| index as usize >= keys.len()) {
            return false;
        }
        let sorted = gather(keys, order);
        let ascends =
            |(k, i): (&[K], &[u32])| self.compare(&k[0], &k[1]).then(i[0].cmp(&i[1])).is_lt();
        sorted.windows(2).zip(order.windows(2)).all(ascends)
    }
}

#[inline(never)]
pub fn gather<T: Copy>(items: &[T], order: &[u32]) -> Vec<T> {
    order.iter().map(|&index| items[index as usize]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_stable_order_is_a_grade() {
        let (order, keys) = (Order::default(), [2u32, 1, 2]);
        assert!(order.is_grade(&keys, &[1, 0, 2]));
        for wrong in [&[1, 2, 0][..], &[1, 0, 0], &[0, 1, 2], &[1, 0], &[1, 0, 3]] {
            assert!(!order.is_grade(&keys, wrong), "{wrong:?}");
        }
    }
}
