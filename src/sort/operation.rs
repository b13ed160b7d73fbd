//! A built sort.

use std::marker::PhantomData;

use bytemuck::Pod;

use super::plan::Plan;
use super::run::Slices;
use crate::device::{Bytes, Result, Slice};
use crate::record::{Cost, Extent, Recorder};
use crate::tile::scratch_methods;
use crate::types::{NoValues, Pairs};

/// A stable sort of keys `K` alone or with values `V`, in place or [out of
/// place](Sort::record_into).
///
/// ```
/// use vkprim::{Gpu, Len, Sort};
///
/// let gpu = Gpu::new()?;
/// let sort = Sort::keys::<f32>().values::<u32>().descending().max_len(100).build(gpu.device())?;
/// let scratch = gpu.scratch(sort.scratch())?;
/// let (depths, ids) = (gpu.upload(&[0.5f32, 2.0, 0.5, 9.0])?, gpu.upload(&[10u32, 11, 12, 13])?);
/// let visible = gpu.upload(&[3u32])?;
/// gpu.run(|rec| {
///     let len = Len::Device(visible.slice());
///     sort.record_pairs(rec, depths.slice(), ids.slice(), len, scratch.slice())
/// })?;
/// assert_eq!(gpu.read(ids.slice())?, [11, 10, 12, 13]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sort<K, V = NoValues> {
    pub(super) plan: Plan,
    pub(super) types: PhantomData<fn(K, V)>,
}

impl<K, V> Sort<K, V> {
    scratch_methods!(plan.workspace);

    /// The cost of sorting `len` keys: the most that any keys take by radix sort. It is an estimate
    /// for segments by offsets, and for the algorithms that compare.
    pub fn cost(&self, len: u64) -> Cost {
        self.plan.cost(len)
    }

    /// Records a sort that was built [out of place](crate::SortBuilder::out_of_place). `extent` is
    /// a [`Len`](crate::Len) or [`Segments`](crate::Segments); the elements of `to` outside it stay
    /// as they are. Barriers before and after are the caller's: compute shaders only read `from`,
    /// and read and write `to` and scratch.
    ///
    /// ```
    /// use vkprim::{Gpu, Len, Pairs, Sort};
    ///
    /// let gpu = Gpu::new()?;
    /// let sort = Sort::keys::<f32>().key_range(0.1..=1000.0).indices().max_len(3).build(gpu.device())?;
    /// let (depths, scratch) = (gpu.upload(&[9.0f32, 0.5, 2.0])?, gpu.scratch(sort.scratch())?);
    /// let (sorted, order) = (gpu.buffer::<f32>(3)?, gpu.buffer::<u32>(3)?);
    /// let (from, to) = (Pairs::keys(depths.slice()), Pairs::new(sorted.slice(), order.slice()));
    /// gpu.run(|rec| sort.record_into(rec, from, to, Len::Host(3), scratch.slice()))?;
    /// assert_eq!(gpu.read(sorted.slice())?, [0.5, 2.0, 9.0]);
    /// assert_eq!(gpu.read(order.slice())?, [1, 2, 0]);
    /// # Ok::<(), vkprim::Error>(())
    /// ```
    pub fn record_into(
        &self,
        rec: &mut Recorder,
        from: Pairs<K, V>,
        to: Pairs<K, V>,
        extent: impl Into<Extent>,
        scratch: Bytes,
    ) -> Result<()> {
        let slices = Slices::Apart { from: from.slices, to: to.slices };
        self.plan.record(rec, slices, extent.into(), scratch)
    }
}

impl<K: Pod> Sort<K> {
    /// Records a sort of the first [`Len`](crate::Len) keys, or of each of some
    /// [`Segments`](crate::Segments). Barriers before and after are the caller's: compute shaders
    /// read and write the keys and scratch, and read a device length.
    pub fn record(
        &self,
        rec: &mut Recorder,
        keys: Slice<K>,
        extent: impl Into<Extent>,
        scratch: Bytes,
    ) -> Result<()> {
        self.plan.record(rec, Slices::in_place(keys.bytes(), None), extent.into(), scratch)
    }
}

impl<K: Pod, V: Pod> Sort<K, V> {
    /// As [`Sort::record`], moving each value with its key.
    pub fn record_pairs(
        &self,
        rec: &mut Recorder,
        keys: Slice<K>,
        values: Slice<V>,
        extent: impl Into<Extent>,
        scratch: Bytes,
    ) -> Result<()> {
        self.plan.record(
            rec,
            Slices::in_place(keys.bytes(), Some(values.bytes())),
            extent.into(),
            scratch,
        )
    }
}
