//! The public bincount.

use std::marker::PhantomData;
use std::sync::Arc;

use bytemuck::Pod;

use super::plan::{Plan, Slices};
use super::weight::Weight;
use crate::device::{Bytes, Result, Slice};
use crate::record::{Cost, Len, Recorder};
use crate::tile::scratch_methods;

/// Counts values `V` by bin, or adds their weights `W`. Values that have no bin are ignored, and
/// counted apart. The result has the same bits on every run and every device.
///
/// ```
/// use vkprim::{Bincount, Gpu, Len};
///
/// let gpu = Gpu::new()?;
/// let bincount = Bincount::values::<i32>(3).weights::<f32>().max_len(1000).build(gpu.device())?;
/// let (values, weights) = (gpu.upload(&[2, 0, -1, 2])?, gpu.upload(&[0.5, 1.0, 9.0, 0.25])?);
/// let (sums, scratch) = (gpu.buffer(3)?, gpu.scratch(bincount.scratch())?);
/// gpu.run(|rec| {
///     let (values, weights, sums) = (values.slice(), weights.slice(), sums.slice());
///     bincount.record_weighted(rec, values, weights, sums, None, Len::Host(4), scratch.slice())
/// })?;
/// assert_eq!(gpu.read(sums.slice())?, [1.0, 0.0, 0.75]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bincount<V, W = Counts> {
    pub(super) plan: Arc<Plan>,
    pub(super) types: PhantomData<fn(V, W)>,
}

/// Marks a [`Bincount`] without weights.
#[derive(Clone, Copy, Debug)]
pub enum Counts {}

impl<V: Pod> Bincount<V> {
    /// Writes the bins of each row in turn to the start of `counts`, and the number of values that
    /// have no bin, over all rows, to the first element of `ignored`.
    pub fn record(
        &self,
        rec: &mut Recorder,
        values: Slice<V>,
        counts: Slice<u32>,
        ignored: Option<Slice<u32>>,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        let (values, weights, output) = (values.bytes(), Bytes::default(), counts.bytes());
        self.plan.record(rec, Slices { values, weights, output, ignored }, len, scratch)
    }
}

impl<V: Pod, W: Weight> Bincount<V, W> {
    /// As [`Bincount::record`], with a weight for each value, or a [row](crate::BincountBuilder::width) of
    /// them.
    #[expect(clippy::too_many_arguments)]
    pub fn record_weighted(
        &self,
        rec: &mut Recorder,
        values: Slice<V>,
        weights: Slice<W>,
        sums: Slice<W::Sum>,
        ignored: Option<Slice<u32>>,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        let (values, weights, output) = (values.bytes(), weights.bytes(), sums.bytes());
        self.plan.record(rec, Slices { values, weights, output, ignored }, len, scratch)
    }
}

impl<V: Pod, W> Bincount<V, W> {
    scratch_methods!(plan.workspace);

    /// The elements of the output: the bins of all rows, times the width.
    pub fn bins(&self) -> u64 {
        self.plan.problem.outputs().into()
    }

    /// The cost for a host length, with the ignored values counted. Traffic to the bins counts as
    /// status, at four bytes for an atomic. It depends on the values, and is the most possible;
    /// values that crowd into a few bins take only a few atomics per tile.
    pub fn cost(&self, len: u64) -> Cost {
        self.plan.cost(len)
    }
}
