//! The public operation on computed keys.

use std::marker::PhantomData;
use std::sync::Arc;

use bytemuck::Pod;

use super::plan::{Plan, Slices};
use crate::device::{Bytes, Result, Slice};
use crate::record::{Cost, Extent, OperatorInputs, Recorder};
use crate::sort::{Grade, Sort};
use crate::tile::{extra_methods, scratch_methods};
use crate::top_k::TopK;
use crate::types::{PairSlices, Pairs};

/// A [`Sort`], a [`Grade`] or a [`TopK`] of keys that an operator computes from elements `T`, with
/// parameters `P`. If the operator has a `keep`, the other elements are left out, so that a frame's
/// cull, depth and order are one operation. `docs/custom-operators.md` has an example.
#[derive(Debug)]
pub struct Computed<O, T, P = ()> {
    pub(super) plan: Arc<Plan>,
    pub(super) inputs: OperatorInputs,
    pub(super) count: Option<Slice<u32>>,
    pub(super) types: PhantomData<fn(T, P) -> O>,
}

impl<O, T, P> Clone for Computed<O, T, P> {
    fn clone(&self) -> Self {
        Self { plan: self.plan.clone(), ..*self }
    }
}

impl<O, T, P: Pod> Computed<O, T, P> {
    /// The same with these parameters for its operator, ready to record. It shares the pipelines, and
    /// allocates nothing.
    pub fn with(&self, params: &P) -> Result<Computed<O, T>> {
        let (plan, inputs) = (self.plan.clone(), self.inputs.with(params)?);
        Ok(Computed { plan, inputs, count: self.count, types: PhantomData })
    }

    extra_methods!(inputs);

    /// The same, which also writes the number of its results to the first element of `count`, such as
    /// a draw's `instanceCount`. An operator with a `keep` needs it.
    #[must_use]
    pub fn count_to(&self, count: Slice<u32>) -> Self {
        Self { count: Some(count), ..self.clone() }
    }

    scratch_methods!(plan.workspace);

    /// The most that `len` elements cost, of which `kept` are kept, if the operator reads all of each.
    /// Only the device knows how many are, which can add dispatches that launch nothing.
    pub fn cost(&self, len: u64, kept: u64) -> Cost {
        self.plan.cost(len, kept)
    }

    fn record_any(
        &self,
        rec: &mut Recorder,
        [from, to]: [PairSlices; 2],
        extent: Extent,
        scratch: Bytes,
    ) -> Result<()> {
        self.plan.record(rec, Slices { from, to, count: self.count }, &self.inputs, extent, scratch)
    }
}

impl<K, V, T: Pod> Computed<Sort<K, V>, T> {
    /// As [`Sort::record_into`], where `from` has the elements in place of the keys. `to` needs room
    /// for all of them, and takes those that are kept at its front.
    pub fn record_into(
        &self,
        rec: &mut Recorder,
        from: Pairs<T, V>,
        to: Pairs<K, V>,
        extent: impl Into<Extent>,
        scratch: Bytes,
    ) -> Result<()> {
        self.record_any(rec, [from.slices, to.slices], extent.into(), scratch)
    }
}

impl<K, T: Pod> Computed<Grade<K>, T> {
    /// As [`Grade::record`]. `order` needs room for all elements, and takes the indices of those that
    /// are kept at its front.
    pub fn record(
        &self,
        rec: &mut Recorder,
        input: Slice<T>,
        order: Slice<u32>,
        extent: impl Into<Extent>,
        scratch: Bytes,
    ) -> Result<()> {
        let (from, to) = (Pairs::<T, u32>::keys(input), Pairs::<K, u32>::values(order));
        self.record_any(rec, [from.slices, to.slices], extent.into(), scratch)
    }
}

impl<K, T: Pod> Computed<TopK<K>, T> {
    /// As [`TopK::record`]. Where fewer than `k` elements are kept, those are all the results.
    pub fn record(
        &self,
        rec: &mut Recorder,
        input: Slice<T>,
        to: Pairs<K, u32>,
        extent: impl Into<Extent>,
        scratch: Bytes,
    ) -> Result<()> {
        self.record_any(
            rec,
            [Pairs::<T, u32>::keys(input).slices, to.slices],
            extent.into(),
            scratch,
        )
    }
}
