//! Reordering by a list of indices.

use std::marker::PhantomData;

use bytemuck::Pod;

use super::element::Element;
use super::kernels::gather;
use crate::device::{Bytes, Device, Result, Slice};
use crate::record::{Cost, Kernel, Len, Recorder, ScratchLayout, check_loops};
use crate::tile::{Shape, Tiler, Workspace, check_max_len, scratch_methods};

/// The words that a workgroup moves, unless one element has more.
const TILE_WORDS: u32 = 1024;

/// A round of the copy has two loops of four within it.
const MOST_ROUNDS_PER_WORD: u32 = 6;

/// Copies the elements that a list of indices names, such as a grade.
///
/// ```
/// use vkprim::{Gather, Gpu, Len};
///
/// let gpu = Gpu::new()?;
/// let gather = Gather::values::<[u32; 2]>().max_len(1000).build(gpu.device())?;
/// let (input, order) = (gpu.upload(&[[1, 2], [3, 4]])?, gpu.upload(&[1, 1, 0])?);
/// let (output, scratch) = (gpu.buffer(3)?, gpu.scratch(gather.scratch())?);
/// gpu.run(|rec| {
///     let (input, order, output) = (input.slice(), order.slice(), output.slice());
///     gather.record(rec, input, order, output, Len::Host(3), scratch.slice())
/// })?;
/// assert_eq!(gpu.read(output.slice())?, [[3, 4], [3, 4], [1, 2]]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Gather<T> {
    kernel: Kernel<gather::Args>,
    tiler: Tiler,
    width: u64,
    element: Element,
    workspace: Workspace,
    value: PhantomData<fn(T)>,
}

/// The description of a [`Gather`].
#[derive(Clone, Debug)]
#[must_use]
pub struct GatherBuilder<T> {
    width: u64,
    max_len: Option<u64>,
    element: PhantomData<fn(T)>,
}

impl Gather<()> {
    /// Gathers elements of any size. Multiples of 4 bytes are fastest, and must start on a word.
    pub fn values<T: Pod>() -> GatherBuilder<T> {
        GatherBuilder { width: 1, max_len: None, element: PhantomData }
    }
}

impl<T: Pod> GatherBuilder<T> {
    /// Makes each element a run of this many `T`s, for a size that is known only at run time.
    pub fn width(mut self, width: u64) -> Self {
        self.width = width;
        self
    }

    /// The most indices that it will be recorded for. Required.
    pub fn max_len(mut self, len: u64) -> Self {
        self.max_len = Some(len);
        self
    }

    /// Compiles the pipelines.
    pub fn build(self, device: &Device) -> Result<Gather<T>> {
        let element = Element::new::<T>(device, "gather", self.width)?;
        let max_len = check_max_len(device, "gather", self.max_len, element.bytes.into())?;
        let workgroup = device.limits().max_invocations.min(256);
        check_loops(device, (MOST_ROUNDS_PER_WORD * (element.words() / workgroup)).into())?;
        let tile = (TILE_WORDS / element.words()).max(1);
        let spec = gather::Spec { workgroup, size: element.size(), tile };
        let shader =
            gather::shader(device, gather::Variant { in_bytes: element.in_bytes() }, spec)?;
        let mut layout = ScratchLayout::new(device);
        Ok(Gather {
            tiler: Tiler::new(device, &mut layout, max_len, tile)?,
            kernel: Kernel::build(device, element.allow_shared_words(shader))?,
            width: self.width,
            element,
            workspace: Workspace::new("gather", layout, Shape::Whole, max_len)?,
            value: PhantomData,
        })
    }
}

impl<T: Pod> Gather<T> {
    scratch_methods!(workspace);

    /// The cost for a host length. A device length can add one dispatch.
    pub fn cost(&self, len: u64) -> Cost {
        let len = len.min(self.workspace.max_len.into());
        let data_bytes = len * (4 + 2 * u64::from(self.element.bytes));
        Cost { dispatches: (len > 0).into(), data_bytes, status_bytes: 0 }
    }

    /// Sets `output[i]` to `input[order[i]]` for each `i` below `len`. An index past the end of
    /// `input` gives zeros.
    pub fn record(
        &self,
        rec: &mut Recorder,
        input: Slice<T>,
        order: Slice<u32>,
        output: Slice<T>,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        let (inputs, outputs) = ([("order", order.len())], [("output", output.len() / self.width)]);
        let (mut call, extent) = self.workspace.call_over(scratch, len, &inputs, &outputs)?;
        let source = call.reads("input", input, input.len())?;
        let order = call.reads("order", order, extent.capacity)?;
        let target = call.writes("output", output, u64::from(extent.capacity) * self.width)?;
        if extent.capacity == 0 {
            return Ok(());
        }
        // An input with more elements than this cannot be bound, and the dispatch says so.
        let source_len = u32::try_from(input.len() / self.width).unwrap_or(u32::MAX);
        let [(source, source_lead), (target, target_lead)] =
            [source, target].map(|slice| self.element.bind(slice));
        rec.chain(c"vkprim gather", |rec| {
            let per_tile = self.tiler.begin(rec, call.scratch, extent)?;
            let args = &gather::Args {
                extent,
                source,
                order,
                target,
                source_len,
                source_lead,
                target_lead,
            };
            rec.dispatch(&self.kernel, args, per_tile)
        })
    }
}
