//! Sort and grade of slices.

use std::marker::PhantomData;
use std::ops::{Range, RangeInclusive};

use bytemuck::Pod;

use super::linked::Methods;
use super::plan::Plan;
use super::problem::{Algorithm, Payload, Request};
use super::run::Slices;
use crate::device::{Bytes, Result, ensure};
use crate::gpu::{Buffer, Gpu};
use crate::record::{Extent, Len, Segments};
use crate::tile::{KeyRange, Order, Shape, check_bits, check_offsets};
use crate::types::{Key, NoValues, encoded};

/// A type that [`Gpu`] sorts: a [`Key`], or `u8`, `i8`, `u16` or `i16`.
pub trait HostKey: Pod + sealed::HostKey {}

mod sealed {
    use std::borrow::Cow;

    pub trait HostKey: Sized + std::fmt::Debug {
        /// A key whose encoding has this type's encoding in its low bits.
        type Wide: crate::types::Key;
        fn widen(keys: &[Self]) -> Cow<'_, [Self::Wide]>;
        fn narrow(keys: Vec<Self::Wide>) -> Vec<Self>;
    }

    impl<K: crate::types::Key> HostKey for K {
        type Wide = K;
        fn widen(keys: &[K]) -> Cow<'_, [K]> {
            keys.into()
        }
        fn narrow(keys: Vec<K>) -> Vec<K> {
            keys
        }
    }

    macro_rules! narrow_keys {
        ($($ty:ty),*) => {$(
            impl super::HostKey for $ty {}
            impl HostKey for $ty {
                type Wide = u32;
                fn widen(keys: &[Self]) -> Cow<'_, [u32]> {
                    keys.iter().map(|key| key.abs_diff(Self::MIN).into()).collect()
                }
                fn narrow(keys: Vec<u32>) -> Vec<Self> {
                    keys.into_iter().map(|key| (key as Self).wrapping_add(Self::MIN)).collect()
                }
            }
        )*};
    }
    narrow_keys!(u8, i8, u16, i16);

    /// The key type of a range that was not given.
    #[derive(Clone, Copy, Debug)]
    pub enum AnyKey {}

    /// A range of this type can bound keys `K`.
    pub trait Bounds<K> {}
    impl<K: super::HostKey> Bounds<K> for K {}
    impl<K: super::HostKey> Bounds<K> for AnyKey {}
}

impl<K: Key> HostKey for K {}

/// The options of a sort or grade of slices. `R` is the type of its key range, once it has one.
///
/// ```
/// let gpu = vkprim::Gpu::new()?;
/// assert_eq!(gpu.grade(&[3.0f32, -1.0, 2.0])?, [1, 2, 0]);
/// assert_eq!(gpu.sorting().key_range(0.1..=1.0).grade(&[3.0f32, 2.0, 0.5])?, [2, 0, 1]);
/// assert_eq!(gpu.sorting().descending().keys(&[-3i8, 7, 0])?, [7, 0, -3]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Sorting<'a, R = sealed::AnyKey> {
    gpu: &'a Gpu,
    descending: bool,
    numpy: bool,
    bits: Option<Range<u32>>,
    algorithm: Algorithm,
    shape: Shape,
    offsets: &'a [u32],
    range: Result<Option<KeyRange>>,
    range_type: PhantomData<fn(R)>,
}

impl Gpu {
    /// `keys` in ascending order.
    pub fn sort<K: HostKey>(&self, keys: &[K]) -> Result<Vec<K>> {
        self.sorting().keys(keys)
    }

    /// The indices of `keys` in ascending order of key, ties in index order.
    pub fn grade<K: HostKey>(&self, keys: &[K]) -> Result<Vec<u32>> {
        self.sorting().grade(keys)
    }

    /// For a sort or grade with options or values.
    pub fn sorting(&self) -> Sorting<'_> {
        Sorting {
            gpu: self,
            descending: false,
            numpy: false,
            bits: None,
            algorithm: Algorithm::Auto,
            shape: Shape::Whole,
            offsets: &[],
            range: Ok(None),
            range_type: PhantomData,
        }
    }
}

impl<'a, R> Sorting<'a, R> {
    /// As [`SortBuilder::key_range`](crate::SortBuilder::key_range).
    pub fn key_range<K: HostKey>(self, range: RangeInclusive<K>) -> Sorting<'a, K> {
        let Self { gpu, descending, numpy, bits, algorithm, shape, offsets, .. } = self;
        let range = KeyRange::new(&range, |key| encoded(K::widen(&[key])[0]));
        Sorting {
            gpu,
            descending,
            numpy,
            bits,
            algorithm,
            shape,
            offsets,
            range,
            range_type: PhantomData,
        }
    }

    /// As [`SortBuilder::descending`](crate::SortBuilder::descending).
    pub fn descending(mut self) -> Self {
        self.descending = true;
        self
    }

    /// As [`SortBuilder::numpy_order`](crate::SortBuilder::numpy_order).
    pub fn numpy_order(self) -> Self {
        Self { numpy: true, ..self }
    }

    /// As [`SortBuilder::bits`](crate::SortBuilder::bits).
    pub fn bits(mut self, bits: Range<u32>) -> Self {
        self.bits = Some(bits);
        self
    }

    /// As [`SortBuilder::algorithm`](crate::SortBuilder::algorithm).
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// As [`SortBuilder::row_len`](crate::SortBuilder::row_len).
    pub fn row_len(self, len: u64) -> Self {
        Self { shape: self.shape.with_rows(len), ..self }
    }

    /// Sorts each range between neighbouring `offsets` on its own. They must not decrease or pass
    /// the number of keys. A grade counts from each segment's start, and is 0 outside all segments.
    pub fn segments(self, offsets: &'a [u32]) -> Self {
        Self {
            shape: self.shape.with_segments(offsets.len().saturating_sub(1) as u64),
            offsets,
            ..self
        }
    }

    /// The sorted keys.
    pub fn keys<K: HostKey>(&self, keys: &[K]) -> Result<Vec<K>>
    where
        R: sealed::Bounds<K>,
    {
        let plan = self.plan::<K, NoValues>(keys, Payload::None)?;
        let sorted = self.run(&plan, keys, |keys| Slices::in_place(keys, None))?;
        Ok(K::narrow(self.gpu.read(sorted.slice())?))
    }

    /// The sorted keys, and their values of 4 or 8 bytes.
    pub fn pairs<K: HostKey, V: Pod>(&self, keys: &[K], values: &[V]) -> Result<(Vec<K>, Vec<V>)>
    where
        R: sealed::Bounds<K>,
    {
        let (count, given) = (keys.len(), values.len());
        ensure!(count == given, InvalidArgument, "there are {count} keys but {given} values");
        let plan = self.plan::<K, V>(keys, Payload::Values { bytes: size_of::<V>() })?;
        let values = self.gpu.upload(values)?;
        let sorted =
            self.run(&plan, keys, |keys| Slices::in_place(keys, Some(values.slice().bytes())))?;
        Ok((K::narrow(self.gpu.read(sorted.slice())?), self.gpu.read(values.slice())?))
    }

    /// The permutation that sorts the keys.
    pub fn grade<K: HostKey>(&self, keys: &[K]) -> Result<Vec<u32>>
    where
        R: sealed::Bounds<K>,
    {
        let plan = self.plan::<K, u32>(keys, Payload::INDICES)?;
        let order = match self.shape {
            Shape::Segments { .. } => self.gpu.upload(&vec![0; keys.len()])?,
            _ => self.gpu.buffer::<u32>(keys.len() as u64)?,
        };
        self.run(&plan, keys, |keys| Slices::of_grade(keys, order.slice().bytes()))?;
        self.gpu.read(order.slice())
    }

    fn plan<K: HostKey, V>(&self, keys: &[K], payload: Payload) -> Result<Plan> {
        let width = 8 * size_of::<K>() as u32;
        let bits = self.bits.clone().unwrap_or(0..width);
        check_bits(&bits, width)?;
        if matches!(self.shape, Shape::Segments { .. }) {
            check_offsets(self.offsets, keys.len(), "keys")?;
        }
        let order = Order {
            descending: self.descending,
            numpy: self.numpy,
            bits,
            ..Order::of::<K::Wide>()
        };
        let (shape, algorithm, max_len) = (self.shape, self.algorithm, Some(keys.len() as u64));
        let longest = self.offsets.windows(2).map(|ends| ends[1] - ends[0]).max();
        let request = Request {
            max_segment_len: longest.filter(|_| shape.has_offsets()).map(|len| len.max(1).into()),
            shape,
            algorithm,
            max_len,
            range: self.range.clone(),
            ..Request::new(order, payload)
        };
        Plan::new(self.gpu.device(), request, Methods::of::<K::Wide, V>(algorithm))
    }

    /// Gives the keys' buffer.
    fn run<K: HostKey>(
        &self,
        plan: &Plan,
        keys: &[K],
        slices: impl FnOnce(Bytes) -> Slices,
    ) -> Result<Buffer<K::Wide>> {
        let (gpu, len) = (self.gpu, keys.len() as u64);
        let (keys, offsets) = (gpu.upload(&K::widen(keys))?, gpu.upload(self.offsets)?);
        let extent = match self.shape {
            Shape::Segments { .. } => Extent::Segments(Segments::new(offsets.slice())),
            _ => Extent::First(Len::Host(len)),
        };
        let (slices, scratch) =
            (slices(keys.slice().bytes()), gpu.scratch(plan.workspace.scratch())?);
        gpu.run(|rec| plan.record(rec, slices, extent, scratch.slice()))?;
        Ok(keys)
    }
}
