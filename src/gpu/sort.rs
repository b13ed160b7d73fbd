//! Sort and grade of slices.

use std::ops::Range;

use bytemuck::Pod;

use crate::device::ensure;
use crate::sort::key::check_bits;
use crate::{Gpu, Grade, Key, Len, Result, Sort, SortBuilder};

/// A type that [`Gpu`] sorts: a [`Key`], or `u8`, `i8`, `u16` or `i16`.
pub trait HostKey: Pod + sealed::HostKey {}

mod sealed {
    use std::borrow::Cow;

    pub trait HostKey: Sized {
        /// A key whose encoding has this type's encoding in its low bits.
        type Wide: crate::Key;
        fn widen(keys: &[Self]) -> Cow<'_, [Self::Wide]>;
        fn narrow(keys: Vec<Self::Wide>) -> Vec<Self>;
    }

    impl<K: crate::Key> HostKey for K {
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
}

impl<K: Key> HostKey for K {}

/// The options of a sort or grade of slices.
///
/// ```
/// let gpu = vkprim::Gpu::new()?;
/// assert_eq!(gpu.grade(&[3.0f32, -1.0, 2.0])?, [1, 2, 0]);
/// assert_eq!(gpu.sorting().descending().keys(&[-3i8, 7, 0])?, [7, 0, -3]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Sorting<'a> {
    gpu: &'a Gpu,
    descending: bool,
    bits: Option<Range<u32>>,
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
        Sorting { gpu: self, descending: false, bits: None }
    }
}

impl Sorting<'_> {
    /// As [`SortBuilder::descending`].
    pub fn descending(mut self) -> Self {
        self.descending = true;
        self
    }

    /// As [`SortBuilder::bits`].
    pub fn bits(mut self, bits: Range<u32>) -> Self {
        self.bits = Some(bits);
        self
    }

    /// The sorted keys.
    pub fn keys<K: HostKey>(&self, keys: &[K]) -> Result<Vec<K>> {
        let (gpu, len) = (self.gpu, Len::Host(keys.len() as u64));
        let sort = self.describe(keys)?.build(gpu.device())?;
        let (keys, scratch) = (gpu.upload(&K::widen(keys))?, gpu.scratch(sort.scratch())?);
        gpu.run(|rec| sort.record(rec, keys.slice(), len, scratch.slice()))?;
        Ok(K::narrow(gpu.read(keys.slice())?))
    }

    /// The sorted keys, and their values of 4 or 8 bytes.
    pub fn pairs<K: HostKey, V: Pod>(&self, keys: &[K], values: &[V]) -> Result<(Vec<K>, Vec<V>)> {
        let (count, given) = (keys.len(), values.len());
        ensure!(count == given, InvalidArgument, "there are {count} keys but {given} values");
        let (gpu, len) = (self.gpu, Len::Host(count as u64));
        let sort = self.describe(keys)?.values::<V>().build(gpu.device())?;
        let (keys, values) = (gpu.upload(&K::widen(keys))?, gpu.upload(values)?);
        let scratch = gpu.scratch(sort.scratch())?;
        gpu.run(|rec| sort.record_pairs(rec, keys.slice(), values.slice(), len, scratch.slice()))?;
        Ok((K::narrow(gpu.read(keys.slice())?), gpu.read(values.slice())?))
    }

    /// The permutation that sorts the keys.
    pub fn grade<K: HostKey>(&self, keys: &[K]) -> Result<Vec<u32>> {
        let (gpu, count) = (self.gpu, keys.len() as u64);
        let mut grade = Grade::keys::<K::Wide>().max_len(count);
        grade.request.order = self.describe(keys)?.request.order;
        let grade = grade.build(gpu.device())?;
        let (keys, order) = (gpu.upload(&K::widen(keys))?, gpu.buffer::<u32>(count)?);
        let scratch = gpu.scratch(grade.scratch())?;
        gpu.run(|rec| {
            grade.record(rec, keys.slice(), order.slice(), Len::Host(count), scratch.slice())
        })?;
        gpu.read(order.slice())
    }

    fn describe<K: HostKey>(&self, keys: &[K]) -> Result<SortBuilder<K::Wide>> {
        let width = 8 * size_of::<K>() as u32;
        let bits = self.bits.clone().unwrap_or(0..width);
        check_bits(&bits, width)?;
        let sort = Sort::keys().bits(bits).max_len(keys.len() as u64);
        Ok(if self.descending { sort.descending() } else { sort })
    }
}
