//! The public sort.

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;

use super::key::Order;
use super::plan::Plan;
use super::problem::{Data, Payload, Request};
use crate::{Bytes, Cost, Device, Key, Len, Recorder, Result, Scratch, Slice};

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
    pub(crate) request: Request,
    types: PhantomData<fn(K, V)>,
}

impl Sort<()> {
    /// Describes an ascending sort of `K` by all its bits.
    pub fn keys<K: Key>() -> SortBuilder<K> {
        SortBuilder { request: Request::new(Order::of::<K>(), Payload::None), types: PhantomData }
    }
}

impl<K: Key> SortBuilder<K> {
    /// Moves a value of 4 or 8 bytes with each key. A slice of them must start at a multiple of
    /// that size.
    pub fn values<V: Pod>(self) -> SortBuilder<K, V> {
        let payload = Payload::Values { bytes: size_of::<V>() };
        SortBuilder { request: Request { payload, ..self.request }, types: PhantomData }
    }
}

impl<K: Key, V> SortBuilder<K, V> {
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

    /// The cost of sorting `len` keys.
    pub fn cost(&self, len: u64) -> Cost {
        self.plan.cost(len)
    }
}

impl<K: Key> Sort<K> {
    /// Records a sort of the first `len` keys. Barriers before and after are the caller's: compute
    /// shaders read and write the keys and scratch, and read a device length.
    pub fn record(
        &self,
        rec: &mut Recorder,
        keys: Slice<K>,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        self.plan.record(rec, Data { keys: keys.bytes(), ..Data::default() }, len, scratch)
    }
}

impl<K: Key, V: Pod> Sort<K, V> {
    /// As [`Sort::record`], moving each value with its key.
    pub fn record_pairs(
        &self,
        rec: &mut Recorder,
        keys: Slice<K>,
        values: Slice<V>,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        self.plan.record(rec, Data { keys: keys.bytes(), values: values.bytes() }, len, scratch)
    }
}
