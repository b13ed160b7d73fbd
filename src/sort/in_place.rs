//! The public sort.

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;

use super::key::Order;
use super::key::sealed::Kind;
use super::plan::Plan;
use super::problem::{Data, Part, Payload, Request, Shape};
use crate::{
    Algorithm, Bytes, Cost, Device, Key, Len, Operator, Recorder, Result, Scratch, Segments, Slice,
};

/// The value type of a sort of keys alone.
#[derive(Clone, Copy, Debug)]
pub enum NoValues {}

/// A stable sort, in place, of keys `K` alone or with values `V`.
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
#[derive(Debug)]
pub struct Sort<K, V = NoValues> {
    plan: Plan,
    types: PhantomData<fn(K, V)>,
}

/// The description of a [`Sort`].
#[derive(Clone, Debug)]
#[must_use]
pub struct SortBuilder<K, V = NoValues> {
    request: Request,
    types: PhantomData<fn(K, V)>,
}

impl Sort<()> {
    /// Describes an ascending sort of `K` by all its bits.
    pub fn keys<K: Key>() -> SortBuilder<K> {
        SortBuilder { request: Request::new(Order::of::<K>(), Payload::None), types: PhantomData }
    }

    /// Describes a sort by a custom ordering, which `vkprim_build::Operators::ordering` compiled.
    ///
    /// # Safety
    /// The ordering's GLSL ends for all keys, indexes its own arrays within bounds, and uses only
    /// features that the device has enabled. It need not be a consistent order.
    pub unsafe fn by<K: Pod>(ordering: Operator<K, std::cmp::Ordering>) -> SortBuilder<K> {
        let order = Order::new::<K>(Kind::Unsigned, Some(ordering.kernels));
        SortBuilder { request: Request::new(order, Payload::None), types: PhantomData }
    }
}

impl<K: Pod> SortBuilder<K> {
    /// Moves a value of 4 or 8 bytes with each key. A slice of them must start at a multiple of
    /// that size.
    pub fn values<V: Pod>(self) -> SortBuilder<K, V> {
        let payload = Payload::Values { bytes: size_of::<V>() };
        SortBuilder { request: Request { payload, ..self.request }, types: PhantomData }
    }
}

impl<K: Pod, V> SortBuilder<K, V> {
    /// Puts the greatest key first. Equal keys still keep their order.
    pub fn descending(mut self) -> Self {
        self.request.order.descending = true;
        self
    }

    /// Compares only these bits of the key's order-preserving unsigned encoding. Each 8 bits
    /// fewer save a pass.
    pub fn bits(mut self, bits: Range<u32>) -> Self {
        self.request.order.bits = bits;
        self
    }

    /// The most keys that will be sorted at once. It must be set, and sizes the scratch.
    pub fn max_len(mut self, len: u64) -> Self {
        self.request.max_len = Some(len);
        self
    }

    /// Sorts each run of `len` keys on its own. The last may be shorter.
    pub fn row_len(mut self, len: u64) -> Self {
        self.request.shape = Shape::Rows { len };
        self
    }

    /// Sorts up to `count` [`Segments`] at a time, each on its own, by `record_segments`.
    pub fn max_segments(mut self, count: u64) -> Self {
        self.request.shape = Shape::Segments { most: count };
        self
    }

    /// The algorithm. It changes the speed and the limits, never the result.
    pub fn algorithm(mut self, algorithm: Algorithm) -> Self {
        self.request.algorithm = algorithm;
        self
    }

    /// Compiles the pipelines.
    pub fn build(self, device: &Device) -> Result<Sort<K, V>> {
        Ok(Sort { plan: Plan::new(device, self.request)?, types: PhantomData })
    }
}

impl<K, V> Sort<K, V> {
    /// The scratch that one recorded sort needs until it has finished.
    pub fn scratch(&self) -> Scratch {
        self.plan.scratch()
    }

    /// The cost of sorting `len` keys. It is an estimate where it depends on the data: for segments by
    /// offsets, and for the algorithms that compare.
    pub fn cost(&self, len: u64) -> Cost {
        self.plan.cost(len)
    }
}

impl<K: Pod> Sort<K> {
    /// Records a sort of the first `len` keys. Barriers before and after are the caller's: compute
    /// shaders read and write the keys and scratch, and read a device length.
    pub fn record(
        &self,
        rec: &mut Recorder,
        keys: Slice<K>,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        self.plan.record(
            rec,
            Data { keys: keys.bytes(), ..Data::default() },
            Part::First(len),
            scratch,
        )
    }

    /// As [`Sort::record`] for each of `segments`.
    pub fn record_segments(
        &self,
        rec: &mut Recorder,
        keys: Slice<K>,
        segments: Segments,
        scratch: Bytes,
    ) -> Result<()> {
        self.plan.record(
            rec,
            Data { keys: keys.bytes(), ..Data::default() },
            Part::Segments(segments),
            scratch,
        )
    }
}

impl<K: Pod, V: Pod> Sort<K, V> {
    /// As [`Sort::record`], moving each value with its key.
    pub fn record_pairs(
        &self,
        rec: &mut Recorder,
        keys: Slice<K>,
        values: Slice<V>,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        self.plan.record(
            rec,
            Data { keys: keys.bytes(), values: values.bytes() },
            Part::First(len),
            scratch,
        )
    }

    /// As [`Sort::record_pairs`] for each of `segments`.
    pub fn record_pair_segments(
        &self,
        rec: &mut Recorder,
        keys: Slice<K>,
        values: Slice<V>,
        segments: Segments,
        scratch: Bytes,
    ) -> Result<()> {
        self.plan.record(
            rec,
            Data { keys: keys.bytes(), values: values.bytes() },
            Part::Segments(segments),
            scratch,
        )
    }
}
