//! The public merge.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;

use super::kernels::merge_plan;
use super::plan::Plan;
use super::tiles::MergeKernel;
use crate::device::{Bytes, Device, Result, Slice, ensure};
use crate::record::{Cost, Len, Recorder};
use crate::tile::{Operator, Order, comparing_words, scratch_methods};
use crate::types::{Key, Kind, NoValues, Pairs};

/// Merges two sorted inputs of keys `K`, alone or with values `V`. Among equal keys, the first
/// input's come first. `Gpu::merge` refuses an input that is not sorted; `record` cannot see it,
/// and the result is then some of their elements.
///
/// ```
/// use vkprim::{Gpu, Len, Merge, Pairs};
///
/// let gpu = Gpu::new()?;
/// let merge = Merge::keys::<u32>().max_len(100).build(gpu.device())?;
/// let (old, new) = (gpu.upload(&[1, 5, 9])?, gpu.upload(&[2, 5])?);
/// let (all, scratch) = (gpu.buffer(5)?, gpu.scratch(merge.scratch())?);
/// let [first, second] = [old.slice(), new.slice()].map(Pairs::keys);
/// let inputs = [(first, Len::Host(3)), (second, Len::Host(2))];
/// gpu.run(|rec| merge.record(rec, inputs, Pairs::keys(all.slice()), scratch.slice()))?;
/// assert_eq!(gpu.read(all.slice())?, [1, 2, 5, 5, 9]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Merge<K, V = NoValues> {
    plan: Arc<Plan>,
    total: Option<Slice<u32>>,
    types: PhantomData<fn(K, V)>,
}

/// The description of a [`Merge`].
#[derive(Clone, Debug)]
#[must_use]
pub struct MergeBuilder<K, V = NoValues> {
    pub(super) order: Order,
    value_bytes: Option<usize>,
    max_len: Option<u64>,
    pub(super) also_wanted: bool,
    /// That of `order`, with its type.
    pub(super) ordering: Option<Operator<K, std::cmp::Ordering>>,
    types: PhantomData<fn(K, V)>,
}

impl Merge<()> {
    /// Describes a merge of ascending keys `K`.
    pub fn keys<K: Key>() -> MergeBuilder<K> {
        MergeBuilder::new(Order::of::<K>(), None)
    }

    /// Describes a merge by a custom ordering.
    ///
    /// # Safety
    /// As for [`Sort::by`](crate::Sort::by).
    pub unsafe fn by<K: Pod>(ordering: Operator<K, std::cmp::Ordering>) -> MergeBuilder<K> {
        MergeBuilder::new(Order::new::<K>(Kind::Unsigned, Some(ordering.kernels)), Some(ordering))
    }
}

impl<K: Pod> MergeBuilder<K> {
    fn new(order: Order, ordering: Option<Operator<K, std::cmp::Ordering>>) -> Self {
        Self {
            order,
            ordering,
            value_bytes: None,
            max_len: None,
            also_wanted: false,
            types: PhantomData,
        }
    }

    /// Moves a value of 4 or 8 bytes with each key.
    pub fn values<V: Pod>(self) -> MergeBuilder<K, V> {
        let Self { order, ordering, max_len, also_wanted, .. } = self;
        let value_bytes = Some(size_of::<V>());
        MergeBuilder { order, ordering, value_bytes, max_len, also_wanted, types: PhantomData }
    }
}

impl<K: Pod, V> MergeBuilder<K, V> {
    /// For inputs that have the greatest key first.
    pub fn descending(mut self) -> Self {
        self.order.descending = true;
        self
    }

    /// For inputs in NumPy's order of floats; see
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

    /// For device lengths that may come to more than the output or `max_len` holds. The first keys
    /// that fit are then written, and [`Merge::total_to`] takes two numbers: that of the keys
    /// written, and then that of both inputs.
    pub fn also_wanted(mut self) -> Self {
        self.also_wanted = true;
        self
    }

    /// The most keys of both inputs together. Required.
    pub fn max_len(mut self, len: u64) -> Self {
        self.max_len = Some(len);
        self
    }

    /// Compiles the pipelines.
    pub fn build(self, device: &Device) -> Result<Merge<K, V>> {
        let bytes = self.value_bytes.unwrap_or(0);
        ensure!(
            matches!(self.value_bytes, None | Some(4 | 8)),
            InvalidArgument,
            "values must have 4 or 8 bytes, not {bytes}; for others, merge their indices and gather"
        );
        let kernels = const {
            let key_words = comparing_words::<K>();
            let planner = merge_plan::link(merge_plan::Variant { key_words });
            (planner, MergeKernel::new(key_words))
        };
        let plan = device.or_addressed(&|device| {
            let (order, payload) = (self.order.clone(), bytes as u32 / 4);
            Plan::new(device, order, payload, self.max_len, self.also_wanted, kernels)
        })?;
        Ok(Merge { plan: plan.into(), total: None, types: PhantomData })
    }
}

impl<K, V> Merge<K, V> {
    /// Writes the merge of the `inputs`, each with its length, to the front of `to`. That and
    /// `max_len` need room for all keys that the lengths allow, or else
    /// [`MergeBuilder::also_wanted`].
    pub fn record(
        &self,
        rec: &mut Recorder,
        inputs: [(Pairs<K, V>, Len); 2],
        to: Pairs<K, V>,
        scratch: Bytes,
    ) -> Result<()> {
        let inputs = inputs.map(|(pairs, len)| (pairs.slices, len));
        self.plan.record(rec, inputs, (to.slices, self.total), scratch)
    }

    /// The same merge, which also writes the number of merged keys to the first element of `total`,
    /// ready for [`Len::Device`]. It shares the pipelines, and allocates nothing.
    #[must_use]
    pub fn total_to(&self, total: Slice<u32>) -> Self {
        Self { plan: self.plan.clone(), total: Some(total), types: PhantomData }
    }

    scratch_methods!(plan.workspace);

    /// The cost for `len` keys in all. The status is the most possible.
    pub fn cost(&self, len: u64) -> Cost {
        self.plan.cost(len)
    }
}
