//! A result for each run of equal keys: the runs, and then a reduction of them as segments.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;

use super::find::{Finder, Runs, RunsBuilder};
use super::outputs::RunSlices;
use crate::device::{Bytes, Device, Result, Slice, ensure};
use crate::record::{Cost, Growing, Len, Recorder, ScratchLayout};
use crate::reduce::{Reduce, ReduceBuilder};
use crate::tile::{Shape, Workspace, extra_methods, scratch_methods};
use crate::types::Key;

/// A [`Reduce`] of each run of equal neighbouring keys `K`.
///
/// ```
/// use vkprim::{Gpu, Len, Reduce, RunSlices};
///
/// let gpu = Gpu::new()?;
/// let sum = Reduce::sum::<f32>().by_key::<u32>().max_len(100).build(gpu.device())?;
/// let (keys, input) = (gpu.upload(&[4, 4, 9])?, gpu.upload(&[0.5, 1.0, 2.0])?);
/// let (sums, count, scratch) = (gpu.buffer(3)?, gpu.buffer(1)?, gpu.scratch(sum.scratch())?);
/// gpu.run(|rec| {
///     let (runs, len) = (RunSlices::new(count.slice()), Len::Host(3));
///     sum.record(rec, keys.slice(), input.slice(), sums.slice(), runs, len, scratch.slice())
/// })?;
/// assert_eq!(gpu.read(count.slice())?, [2]);
/// assert_eq!(gpu.read(sums.slice())?[..2], [1.5, 2.0]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ReduceByKey<K, T, R = T, P = ()> {
    reduce: Reduce<T, R, P>,
    plan: Arc<Plan>,
    key: PhantomData<fn(K)>,
}

#[derive(Debug)]
struct Plan {
    finder: Finder,
    max_runs: u32,
    offsets: Growing,
    reduce_scratch: Growing,
    workspace: Workspace,
}

/// The description of a [`ReduceByKey`].
#[derive(Clone, Debug)]
#[must_use]
pub struct ReduceByKeyBuilder<K, T, R = T, P = ()> {
    reduce: ReduceBuilder<T, R, P>,
    runs: RunsBuilder<K>,
}

impl<T: Pod, R: Pod, P: Pod> ReduceBuilder<T, R, P> {
    /// Reduces each run of equal neighbouring keys on its own. An earlier
    /// [`max_segments`](Self::max_segments) limits the runs, and so the scratch.
    pub fn by_key<K: Key>(self) -> ReduceByKeyBuilder<K, T, R, P> {
        let mut runs = Runs::keys::<K>();
        runs.max_len = self.max_len;
        ReduceByKeyBuilder { reduce: self, runs }
    }
}

impl<K: Key, T: Pod, R: Pod, P: Pod> ReduceByKeyBuilder<K, T, R, P> {
    /// Takes -0 and +0 as one key, and every NaN as one, as NumPy's `unique` does.
    pub fn numpy_order(self) -> Self {
        Self { runs: self.runs.numpy_order(), ..self }
    }

    /// Compares only these bits of the keys, as [`SortBuilder::bits`](crate::SortBuilder::bits)
    /// does.
    pub fn bits(self, bits: Range<u32>) -> Self {
        Self { runs: self.runs.bits(bits), ..self }
    }

    /// The most elements that it will be recorded for. Required.
    pub fn max_len(self, len: u64) -> Self {
        Self { runs: self.runs.max_len(len), ..self }
    }

    /// Compiles the pipelines.
    pub fn build(self, device: &Device) -> Result<ReduceByKey<K, T, R, P>> {
        device.or_addressed(&|device| self.clone().build_for(device))
    }

    fn build_for(self, device: &Device) -> Result<ReduceByKey<K, T, R, P>> {
        let (mut layout, shape) = (ScratchLayout::new(device), self.reduce.shape);
        ensure!(
            matches!(shape, Shape::Whole | Shape::Segments { .. }),
            InvalidArgument,
            "a reduction by key has no rows"
        );
        let finder = self.runs.finder(device, &mut layout)?;
        let max_len = finder.max_len;
        let max_runs = match shape {
            Shape::Segments { most } => most.min(max_len.into()) as u32,
            _ => max_len,
        };
        let reduce =
            self.reduce.max_len(max_len.into()).max_segments(max_runs.into()).build(device)?;
        let (inner, offset_bytes) = (reduce.clone(), |len| 4 * (len + 1));
        let plan = Plan {
            offsets: layout.growing("the runs' offsets", max_runs, offset_bytes)?,
            reduce_scratch: layout.nested_growing(max_len, move |len| inner.scratch_for(len))?,
            workspace: Workspace::new("reduction by key", layout, Shape::Whole, max_len)?,
            finder,
            max_runs,
        };
        Ok(ReduceByKey { reduce, plan: plan.into(), key: PhantomData })
    }
}

impl<K: Key, T: Pod, R: Pod> ReduceByKey<K, T, R> {
    /// Writes the runs of the first `len` keys, and for each the result over its elements of
    /// `input` to `output`, whose length limits the runs too. Indices count from the start of
    /// the run, unless the reduction is [absolute](ReduceBuilder::absolute).
    #[expect(clippy::too_many_arguments)]
    pub fn record(
        &self,
        rec: &mut Recorder,
        keys: Slice<K>,
        input: Slice<T>,
        output: Slice<R>,
        runs: RunSlices<K>,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        let Plan { finder, workspace, max_runs, .. } = &*self.plan;
        let width = self.reduce.width();
        let inputs = [("keys", keys.len()), ("input", input.len() / width)];
        let (mut call, extent) = workspace.call_over(scratch, len, &inputs, &[])?;
        let keys = call.reads("keys", keys, extent.capacity)?;
        let used = u64::from(extent.capacity) * width;
        call.reads("input", input, used)?;
        let most = match u64::from(*max_runs) {
            most if most < output.len() / width => ("max_segments", most),
            _ => ("output", output.len() / width),
        };
        let outputs =
            runs.check(&mut call, extent, most)?.with_offsets(self.plan.offsets.of(call.scratch));
        call.writes("output", output, u64::from(outputs.output_len) * width)?;
        let (input, scratch) = (input.truncate(used), self.plan.reduce_scratch.of(call.scratch));
        call.reads_extras(&self.reduce.inputs)?;
        rec.chain(c"vkprim reduce by key", |rec| {
            finder.record(rec, &call, keys, outputs, extent)?;
            if outputs.output_len > 0 {
                rec.compute_barrier();
            }
            self.reduce.record(rec, input, output, outputs.segments(), scratch)
        })
    }
}

impl<K, T: Pod, R: Pod, P: Pod> ReduceByKey<K, T, R, P> {
    /// As [`Reduce::with`].
    pub fn with(&self, params: &P) -> Result<ReduceByKey<K, T, R>> {
        Ok(ReduceByKey {
            reduce: self.reduce.with(params)?,
            plan: self.plan.clone(),
            key: PhantomData,
        })
    }

    extra_methods!(reduce.inputs);

    #[cfg(feature = "standalone")]
    pub(super) fn width(&self) -> u64 {
        self.reduce.width()
    }

    scratch_methods!(plan.workspace);

    /// The cost for `len` elements in this many `runs`, with their offsets and results written.
    pub fn cost(&self, len: u64, runs: u64) -> Cost {
        let runs = runs.min(self.plan.max_runs.into());
        let offsets = Cost { dispatches: 0, data_bytes: 4 * (runs + 1), status_bytes: 0 };
        Cost::total([self.plan.finder.cost(len), offsets, self.reduce.cost_of_segments(len, runs)])
    }
}
