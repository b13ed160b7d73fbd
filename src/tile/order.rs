//! The order of keys, for every operation that compares them.

use std::ops::{Range, RangeInclusive};

use super::custom::CustomKernels;
use super::kernels::constants::keys::{HALF_KEYS_ID, NUMPY_INFINITY_ID, RANGED_ID};
use crate::device::{Device, Result, Shader, ensure};
use crate::record::Kernel;
use crate::types::{Key, Kind, all_ones, words_of};

/// The encodings that keys are clamped to before they are compared.
#[derive(Clone, Copy, Debug)]
pub(crate) struct KeyRange {
    low: u64,
    high: u64,
}

impl KeyRange {
    /// `None` if it holds every key of the type, and so changes nothing.
    pub fn new<K: Copy + std::fmt::Debug>(
        range: &RangeInclusive<K>,
        encode: impl Fn(K) -> u64,
    ) -> Result<Option<Self>> {
        let (start, end) = (*range.start(), *range.end());
        let (low, high) = (encode(start), encode(end));
        ensure!(
            low <= high,
            InvalidArgument,
            "the key range {start:?}..={end:?} is reversed; put its lower end first, even for a \
             descending order"
        );
        Ok((high - low < all_ones(8 * size_of::<K>() as u32)).then_some(Self { low, high }))
    }
}

/// The order of a sort or grade.
#[derive(Clone, Debug)]
pub(crate) struct Order {
    /// As kernels hold a key.
    pub key_words: u32,
    /// Whether keys are stored in 16 bits.
    pub half_keys: bool,
    pub kind: Kind,
    pub descending: bool,
    /// Whether floats order as in NumPy: zeros tied, and every NaN last.
    pub numpy: bool,
    /// As the key type's `INFINITY_BITS`.
    pub infinity_bits: u32,
    pub range: Option<KeyRange>,
    /// Of the key's order-preserving unsigned encoding, less that of the range's low end.
    pub bits: Range<u32>,
    /// A user's `less`, in place of the encoding.
    pub custom: Option<CustomKernels>,
}

/// An [`Order`] as kernels take it: the struct in `keys.glsl`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OrderWords {
    pub key_range: [u32; 4],
    pub range_origin: [u32; 2],
    pub bit_range: [u32; 2],
    pub encoding: [u32; 3],
}

impl Order {
    pub fn of<K: Key>() -> Self {
        Self { infinity_bits: K::INFINITY_BITS, ..Self::new::<K>(K::KIND, None) }
    }

    pub fn new<K>(kind: Kind, custom: Option<CustomKernels>) -> Self {
        let key_bytes = CustomKernels::element_bytes::<K, ()>(custom)[0] as u32;
        let (key_words, half_keys, bits) =
            (key_bytes.div_ceil(4), key_bytes == 2, 0..8 * key_bytes);
        Self {
            key_words,
            half_keys,
            kind,
            descending: false,
            numpy: false,
            infinity_bits: 0,
            range: None,
            bits,
            custom,
        }
    }

    /// As the caller stores a key.
    pub fn key_bytes(&self) -> u64 {
        if self.half_keys { 2 } else { 4 * u64::from(self.key_words) }
    }

    /// Checks the bits, and gives the order of the keys in `range` as kernels hold them.
    pub fn checked(self, range: Option<KeyRange>) -> Result<Self> {
        check_bits(&self.bits, 8 * self.key_bytes() as u32)?;
        ensure!(
            self.custom.is_none() || range.is_none(),
            InvalidArgument,
            "a custom ordering has no key range; clamp the keys in its `less`"
        );
        ensure!(
            self.custom.is_none() || self.bits == (0..32 * self.key_words),
            InvalidArgument,
            "a custom ordering has no bit range; leave those bits out of its `less`"
        );
        ensure!(
            self.custom.is_none() || !self.numpy,
            InvalidArgument,
            "a custom ordering has no numpy_order; place NaN and the zeros in its `less`"
        );
        let Self { bits, range, .. } = self.clone().within(range);
        let up = if self.half_keys { 16 } else { 0 };
        let range =
            range.map(|KeyRange { low, high }| KeyRange { low: low << up, high: high << up });
        Ok(Self { bits: bits.start + up..bits.end + up, range, ..self })
    }

    /// The kernel for these keys: the ordering's own, and with halves in each binding whose name
    /// ends in `keys`.
    pub fn kernel<A>(&self, device: &Device, shader: Shader<A>) -> Result<Kernel<A>> {
        Kernel::build(device, self.fitted(device, shader)?)
    }

    /// The shader of that kernel.
    pub fn fitted<A>(&self, device: &Device, shader: Shader<A>) -> Result<Shader<A>> {
        self.fitted_untyped(device, shader.retyped()).map(Shader::retyped)
    }

    fn fitted_untyped(&self, device: &Device, shader: Shader<()>) -> Result<Shader<()>> {
        let mut shader = CustomKernels::replace(self.custom, device, shader)?;
        if self.numpy && self.kind == Kind::Float {
            shader = shader.constant(NUMPY_INFINITY_ID, self.infinity_bits);
        }
        for (id, is_set) in [(HALF_KEYS_ID, self.half_keys), (RANGED_ID, self.range.is_some())] {
            shader = shader.constant(id, is_set.into());
        }
        Ok(shader.in_halves(self.half_keys, "keys"))
    }

    /// The same order of the keys in `range`, without the bits that are zero all over it.
    fn within(self, range: Option<KeyRange>) -> Self {
        let Some(KeyRange { low, high }) = range else { return self };
        let span_bits = u64::BITS - (high - low).leading_zeros();
        Self { bits: self.bits.start.min(span_bits)..self.bits.end.min(span_bits), range, ..self }
    }

    pub fn words(&self) -> OrderWords {
        OrderWords {
            key_range: self.key_range(),
            range_origin: self.range_origin(),
            bit_range: [self.bits.start, self.bits.end],
            encoding: self.encoding(),
        }
    }

    /// As `key.glsl` takes it.
    pub fn encoding(&self) -> [u32; 3] {
        let all = |condition: bool| if condition { u32::MAX } else { 0 };
        let mirrors_negatives = all(self.kind == Kind::Float);
        let flipped_in_every_word = all(self.descending);
        let sign = u32::from(self.kind != Kind::Unsigned) << 31;
        [mirrors_negatives, flipped_in_every_word, flipped_in_every_word ^ sign]
    }

    /// Whether encoding changes a key.
    pub fn has_encoding(&self) -> bool {
        self.encoding() != [0; 3]
    }

    /// As `order.glsl` takes it. A descending encoding is the complement, so the ends swap.
    fn key_range(&self) -> [u32; 4] {
        let Some(KeyRange { low, high }) = self.range else { return [0; 4] };
        let [least, greatest] =
            if self.descending { [!high, !low] } else { [low, high] }.map(words);
        [least[0], least[1], greatest[0], greatest[1]]
    }

    /// As `order.glsl` takes it. `!key - -low` is `!(key - low)`, so a descending order compares
    /// the complement of just the bits that an ascending one compares.
    fn range_origin(&self) -> [u32; 2] {
        let low = self.range.map_or(0, |range| range.low);
        words(if self.descending { low.wrapping_neg() } else { low })
    }
}

fn words(number: u64) -> [u32; 2] {
    [number as u32, (number >> 32) as u32]
}

pub(crate) fn check_bits(bits: &Range<u32>, width: u32) -> Result<()> {
    ensure!(
        bits.start <= bits.end && bits.end <= width,
        InvalidArgument,
        "bits {bits:?} are not a range within the key's 0..{width}"
    );
    Ok(())
}

/// The variant of a kernel that compares keys `K`. A custom ordering's key can have any size, and
/// its kernel takes only the constants from the built-in one.
pub(crate) const fn comparing_words<K>() -> u32 {
    if words_of::<K>() == 2 { 2 } else { 1 }
}
