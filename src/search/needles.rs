//! Where needles belong in sorted keys.

use std::marker::PhantomData;
use std::ops::Range;

use super::plan::{Needles, Plan, Rows};
use crate::device::{Device, Result, Slice};
use crate::record::{Cost, Len, Recorder};
use crate::tile::{Call, CheckedExtent, Order, check_max_len};
use crate::types::Key;

/// For each needle, the number of sorted keys that go before it, as NumPy's `searchsorted` gives.
/// Keys order as in a [`Sort`](crate::Sort). `Gpu::search` refuses keys that are not sorted;
/// `record` cannot see them, and each result is then some place among them. It takes no scratch.
///
/// ```
/// use vkprim::{Gpu, Len, Search};
///
/// let gpu = Gpu::new()?;
/// let search = Search::keys::<f32>().right().max_len(100).build(gpu.device())?;
/// let (sorted, needles) = (gpu.upload(&[0.25, 0.5, 1.0])?, gpu.upload(&[0.5, 0.1])?);
/// let places = gpu.buffer(2)?;
/// gpu.run(|rec| {
///     let (sorted, needles) = ((sorted.slice(), Len::Host(3)), needles.slice());
///     search.record(rec, sorted, needles, places.slice(), Len::Host(2))
/// })?;
/// assert_eq!(gpu.read(places.slice())?, [2, 0]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Search<K> {
    plan: Plan,
    key: PhantomData<fn(K)>,
}

/// The description of a [`Search`].
#[derive(Clone, Debug)]
#[must_use]
pub struct SearchBuilder<K> {
    pub(super) order: Order,
    needles: Needles,
    pub(super) rows: Option<Rows>,
    max_len: Option<u64>,
    key: PhantomData<fn(K)>,
}

impl Search<()> {
    /// Describes a search of ascending keys `K`, where a needle goes before those that equal it.
    pub fn keys<K: Key>() -> SearchBuilder<K> {
        SearchBuilder {
            order: Order::of::<K>(),
            needles: Needles::Left,
            rows: None,
            max_len: None,
            key: PhantomData,
        }
    }
}

impl<K: Key> SearchBuilder<K> {
    /// Puts a needle after the keys that equal it.
    pub fn right(mut self) -> Self {
        self.needles = Needles::Right;
        self
    }

    /// For keys that were sorted with the greatest first.
    pub fn descending(mut self) -> Self {
        self.order.descending = true;
        self
    }

    /// For keys in NumPy's order of floats; see
    /// [`SortBuilder::numpy_order`](crate::SortBuilder::numpy_order).
    pub fn numpy_order(mut self) -> Self {
        self.order.numpy = true;
        self
    }

    /// Compares only these bits, as [`SortBuilder::bits`](crate::SortBuilder::bits) does.
    pub fn bits(mut self, bits: Range<u32>) -> Self {
        self.order.bits = bits;
        self
    }

    /// Takes the keys in rows of `keys`, each sorted on its own, and the needles in rows of `needles`.
    /// A needle is sought in the same row of the keys, and its place counts from that row's start.
    /// With one needle for each row of running sums, this samples from a batch of distributions.
    pub fn row_lens(mut self, keys: u64, needles: u64) -> Self {
        self.rows = Some(Rows { keys, needles });
        self
    }

    /// The most needles that it will be recorded for. Required. The sorted keys need no such limit.
    pub fn max_len(mut self, len: u64) -> Self {
        self.max_len = Some(len);
        self
    }

    /// Compiles the pipelines.
    pub fn build(self, device: &Device) -> Result<Search<K>> {
        let device = &device.for_any_array();
        let max_len = check_max_len(device, "search", self.max_len, size_of::<K>() as u64)?;
        Ok(Search {
            plan: Plan::new::<K>(device, self.order, self.needles, self.rows, max_len)?,
            key: PhantomData,
        })
    }
}

impl<K: Key> Search<K> {
    /// Writes the places of the first `len` needles to `output`. `sorted` has a length of its own.
    pub fn record(
        &self,
        rec: &mut Recorder,
        sorted: (Slice<K>, Len),
        needles: Slice<K>,
        output: Slice<u32>,
        len: Len,
    ) -> Result<()> {
        let (inputs, outputs) = ([("needles", needles.len())], [("output", output.len())]);
        let (mut call, Plan { shape, max_len, .. }) = (Call::without_scratch(), &self.plan);
        let extent =
            call.covers(CheckedExtent::new(len.into(), *shape, *max_len, &inputs)?, &outputs)?;
        let needles = call.reads("needles", needles, extent.capacity)?;
        self.plan.record(rec, call, sorted, (needles, extent), output)
    }

    /// The cost for `len` needles in this many `sorted` keys. The steps of the searches count as status.
    pub fn cost(&self, sorted: u64, len: u64) -> Cost {
        self.plan.cost(sorted, len)
    }
}
