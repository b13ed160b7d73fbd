//! Where each value's keys begin.

use std::marker::PhantomData;
use std::ops::Range;

use super::plan::{Needles, Plan};
use crate::device::{Device, Result, Slice, ensure};
use crate::record::{Cost, Len, Recorder, check_binding};
use crate::tile::{Call, CheckedExtent, Order};
use crate::types::Key;

/// Where the keys of each value from 0 on begin in sorted keys: the ranges of a renderer's tiles,
/// or of a grid's cells. A value that no key has gets an empty range. It is one dispatch, for a
/// device length too, and takes no scratch.
///
/// ```
/// use vkprim::{Bounds, Gpu, Len};
///
/// let gpu = Gpu::new()?;
/// let tiles = Bounds::keys::<u64>(3).bits(32..64).build(gpu.device())?;
/// let keys = gpu.upload(&[5, 8, 2 << 32 | 1])?;
/// let offsets = gpu.buffer(4)?;
/// gpu.run(|rec| tiles.record(rec, keys.slice(), offsets.slice(), Len::Host(3)))?;
/// assert_eq!(gpu.read(offsets.slice())?, [0, 2, 2, 3]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bounds<K> {
    plan: Plan,
    key: PhantomData<fn(K)>,
}

/// The description of a [`Bounds`].
#[derive(Clone, Debug)]
#[must_use]
pub struct BoundsBuilder<K> {
    pub(super) order: Order,
    pub(super) values: u64,
    key: PhantomData<fn(K)>,
}

impl Bounds<()> {
    /// Describes the bounds of the values `0..values` in keys of `u32` or `u64`.
    pub fn keys<K: Key + Into<u64>>(values: u64) -> BoundsBuilder<K> {
        BoundsBuilder { order: Order::of::<K>(), values, key: PhantomData }
    }
}

impl<K: Key> BoundsBuilder<K> {
    /// Takes a key's value from these bits. The keys need only be sorted by them.
    pub fn bits(mut self, bits: Range<u32>) -> Self {
        self.order.bits = bits;
        self
    }

    /// Compiles the pipeline.
    pub fn build(self, device: &Device) -> Result<Bounds<K>> {
        let device = &device.for_any_array();
        let (values, offsets) = (self.values, self.values.saturating_add(1));
        check_binding(
            device,
            &format!("the offsets of {values} values"),
            offsets.saturating_mul(4),
        )?;
        let plan = Plan::new::<K>(device, self.order, Needles::Counting, None, offsets as u32)?;
        Ok(Bounds { plan, key: PhantomData })
    }
}

impl<K: Key> Bounds<K> {
    /// Writes an offset for each value and one more, as [`Segments`](crate::Segments) takes them:
    /// of the first `len` keys, those with value `v` lie from `offsets[v]` to `offsets[v + 1]`.
    /// Keys with greater values than were asked for lie past the last offset.
    pub fn record(
        &self,
        rec: &mut Recorder,
        sorted: Slice<K>,
        offsets: Slice<u32>,
        len: Len,
    ) -> Result<()> {
        let (capacity, holds) = (self.plan.max_len, offsets.len());
        ensure!(
            holds >= capacity.into(),
            InvalidArgument,
            "offsets holds {holds} elements, but {} values need one more than that many",
            capacity - 1
        );
        let call = Call::without_scratch();
        let needles =
            (call.placeholder, CheckedExtent::first(capacity).with_placeholder(call.placeholder));
        self.plan.record(rec, call, (sorted, len), needles, offsets)
    }

    /// The cost for `len` keys: a binary search for each value, whose steps count as status.
    pub fn cost(&self, len: u64) -> Cost {
        self.plan.cost(len, u64::MAX)
    }
}
