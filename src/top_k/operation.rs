//! The public top-k.

use std::marker::PhantomData;
use std::sync::Arc;

use super::plan::{Kernels, Options, Plan};
use crate::device::{Bytes, Device, Result, Slice};
use crate::record::{Cost, Extent, Recorder};
use crate::tile::{Order, Shape, scratch_methods};
use crate::types::{Key, Pairs};

/// The `k` largest or smallest keys of a buffer or of each row, best first, with their indices. It
/// is exactly the start of a [`Grade`](crate::Grade): ties go by index.
///
/// ```
/// use vkprim::{Gpu, Len, Pairs, TopK};
///
/// let gpu = Gpu::new()?;
/// let top = TopK::largest::<f32>(2).row_len(3).max_len(6).build(gpu.device())?;
/// let logits = gpu.upload(&[0.5, 3.0, 1.0, 7.0, 7.0, 7.0])?;
/// let (best, tokens, scratch) = (gpu.buffer(4)?, gpu.buffer(4)?, gpu.scratch(top.scratch())?);
/// let to = Pairs::new(best.slice(), tokens.slice());
/// gpu.run(|rec| top.record(rec, logits.slice(), to, Len::Host(6), scratch.slice()))?;
/// assert_eq!(gpu.read(best.slice())?, [3.0, 1.0, 7.0, 7.0]);
/// assert_eq!(gpu.read(tokens.slice())?, [1, 2, 0, 1]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TopK<K> {
    plan: Arc<Plan>,
    key: PhantomData<fn(K)>,
}

/// The description of a [`TopK`].
#[derive(Clone, Debug)]
#[must_use]
pub struct TopKBuilder<K> {
    pub(crate) options: Options,
    key: PhantomData<fn(K)>,
}

impl TopK<()> {
    /// Describes the `k` largest keys, the largest first. Floats order as by `total_cmp`.
    pub fn largest<K: Key>(k: u64) -> TopKBuilder<K> {
        let mut builder = Self::smallest(k);
        builder.options.order.descending = true;
        builder
    }

    /// Describes the `k` smallest keys, the smallest first.
    pub fn smallest<K: Key>(k: u64) -> TopKBuilder<K> {
        let options = Options {
            order: Order::of::<K>(),
            k,
            shape: Shape::Whole,
            max_segment_len: None,
            writes_keys: true,
            max_len: None,
        };
        TopKBuilder { options, key: PhantomData }
    }
}

impl<K: Key> TopKBuilder<K> {
    /// Takes `k` from each run of `len` keys. Indices count from their row's start.
    pub fn row_len(mut self, len: u64) -> Self {
        self.options.shape = self.options.shape.with_rows(len);
        self
    }

    /// Takes `k` from each of up to `count` [`Segments`](crate::Segments). Indices count from their
    /// segment's start. It costs a grade of the segments, so prefer rows.
    pub fn max_segments(mut self, count: u64) -> Self {
        self.options.shape = self.options.shape.with_segments(count);
        self
    }

    /// The most keys in one segment; see
    /// [`SortBuilder::max_segment_len`](crate::SortBuilder::max_segment_len).
    pub fn max_segment_len(mut self, len: u64) -> Self {
        self.options.max_segment_len = Some(len);
        self
    }

    /// Orders floats as NumPy does, so that a NaN is the last choice among the largest and among
    /// the smallest; see [`SortBuilder::numpy_order`](crate::SortBuilder::numpy_order).
    pub fn numpy_order(mut self) -> Self {
        self.options.order.numpy = true;
        self
    }

    /// Writes only the indices.
    pub fn without_keys(mut self) -> Self {
        self.options.writes_keys = false;
        self
    }

    /// The most keys, of all rows, that it will be recorded for. Required.
    pub fn max_len(mut self, len: u64) -> Self {
        self.options.max_len = Some(len);
        self
    }

    /// Compiles the pipelines. It is an error if no row can hold `k` keys.
    pub fn build(self, device: &Device) -> Result<TopK<K>> {
        let plan = Plan::new(device, self.options, Kernels::of::<K>())?;
        Ok(TopK { plan: plan.into(), key: PhantomData })
    }
}

impl<K: Key> TopK<K> {
    /// Writes `k` keys and indices for each row of the first `len` keys, row after row.
    ///
    /// A host length must leave no row shorter than `k`. With a device length, a last row that is
    /// shorter gives all that it has, and `to` needs room for every row that `keys` and `max_len`
    /// allow.
    ///
    /// With [`Segments`](crate::Segments), each has a row of `k` results. That of a shorter segment
    /// ends in indices of `u32::MAX`, whose keys are not written.
    pub fn record(
        &self,
        rec: &mut Recorder,
        keys: Slice<K>,
        to: Pairs<K, u32>,
        extent: impl Into<Extent>,
        scratch: Bytes,
    ) -> Result<()> {
        self.plan.record(rec, keys.bytes(), to.slices, extent.into(), scratch)
    }

    scratch_methods!(plan.workspace);

    /// The most that any `len` keys cost. Most keys take far less, since a tile is not read again
    /// once few of its keys can be among the `k`.
    pub fn cost(&self, len: u64) -> Cost {
        self.plan.cost(len)
    }
}
