//! The public reduction.

use std::marker::PhantomData;
use std::sync::Arc;

use bytemuck::Pod;

use super::plan::Plan;
use crate::device::{Bytes, Result, Slice};
use crate::record::{Cost, Extent, OperatorInputs, Recorder};
use crate::tile::{extra_methods, scratch_methods};

/// The reduction of a buffer of `T` to a result `R`, with a custom operator's parameters `P`.
///
/// The same input, device and tuning give the same bits, for floats too. A row or segment has
/// the bits that it would have as an input of its own, wherever it stands.
///
/// ```
/// use vkprim::{Gpu, Len, Reduce};
///
/// // A vertex is a position and a colour.
/// type Vertex = [f32; 7];
///
/// let gpu = Gpu::new()?;
/// let bounds = Reduce::min_max::<[f32; 3]>().field_of::<Vertex>(0).max_len(1000);
/// let bounds = bounds.build(gpu.device())?;
/// let mesh = gpu.upload(&[[0., 5., 2., 9., 9., 9., 9.], [1., 4., 3., 9., 9., 9., 9.]])?;
/// let (result, scratch) = (gpu.buffer(1)?, gpu.scratch(bounds.scratch())?);
/// gpu.run(|rec| bounds.record(rec, mesh.slice(), result.slice(), Len::Host(2), scratch.slice()))?;
/// assert_eq!(gpu.read(result.slice())?, [[[0., 4., 2.], [1., 5., 3.]]]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Reduce<T, R = T, P = ()> {
    pub(super) plan: Arc<Plan>,
    pub(crate) inputs: OperatorInputs,
    pub(super) types: PhantomData<fn(T, P) -> R>,
}

impl<T: Pod, R: Pod> Reduce<T, R> {
    /// Writes the result for the first `len` elements of `input` to the first element of `output`.
    /// `extent` is that [`Len`](crate::Len), or else [`Segments`](crate::Segments): then each one's result goes
    /// to `output` in turn, and offsets are clamped to the capacity. With a `row_len` each row's
    /// result goes there. `output` must hold as many results as there can be.
    pub fn record(
        &self,
        rec: &mut Recorder,
        input: Slice<T>,
        output: Slice<R>,
        extent: impl Into<Extent>,
        scratch: Bytes,
    ) -> Result<()> {
        self.plan.record(rec, [input.bytes(), output.bytes()], &self.inputs, extent.into(), scratch)
    }
}

impl<T: Pod, R: Pod, P: Pod> Reduce<T, R, P> {
    /// The same reduction with these parameters for its custom operator, ready to record. It shares
    /// the pipelines, and allocates nothing.
    pub fn with(&self, params: &P) -> Result<Reduce<T, R>> {
        Ok(Reduce {
            plan: self.plan.clone(),
            inputs: self.inputs.with(params)?,
            types: PhantomData,
        })
    }

    extra_methods!(inputs);

    scratch_methods!(plan.workspace);

    /// The elements in each of the input's, as [`width`](crate::ReduceBuilder::width) set it.
    pub(crate) fn width(&self) -> u64 {
        self.plan.width
    }

    /// The cost of [`Reduce::record`] for a host length. A device length can add one dispatch.
    pub fn cost(&self, len: u64) -> Cost {
        self.plan.cost(len)
    }

    /// The cost of [`Reduce::record`] for `segments` that cover `len` elements, in an input
    /// of that length. The status depends on where the segments end, and is the most possible.
    pub fn cost_of_segments(&self, len: u64, segments: u64) -> Cost {
        self.plan.cost_of_parts(len, segments)
    }
}
