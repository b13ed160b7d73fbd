//! Reordering by a list of indices.

use std::marker::PhantomData;

use bytemuck::Pod;

use super::indexing::{ElementIndex, Indexing, Options};
use super::kernels::gather;
use crate::device::{Bytes, Device, Result, Slice};
use crate::record::{Cost, Kernel, Len, Recorder, ScratchLayout, check_loops};
use crate::tile::{Tiler, Workspace, scratch_methods};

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
pub struct Gather<T, I = u32> {
    kernel: Kernel<gather::Args>,
    tiler: Tiler,
    pub(super) indexing: Indexing,
    workspace: Workspace,
    types: PhantomData<fn(T, I)>,
}

/// The description of a [`Gather`].
#[derive(Clone, Debug)]
#[must_use]
pub struct GatherBuilder<T, I = u32> {
    options: Options,
    types: PhantomData<fn(T, I)>,
}

impl Gather<()> {
    /// Gathers elements of any size. Multiples of 4 bytes are fastest, and must start on a word.
    pub fn values<T: Pod>() -> GatherBuilder<T> {
        GatherBuilder { options: Options::DEFAULT, types: PhantomData }
    }
}

impl<T: Pod, I: ElementIndex> GatherBuilder<T, I> {
    /// Takes indices of another type than `u32`.
    pub fn index_type<J: ElementIndex>(self) -> GatherBuilder<T, J> {
        GatherBuilder { options: self.options, types: PhantomData }
    }

    /// Makes each element a run of this many `T`s, for a size that is known only at run time.
    pub fn width(mut self, width: u64) -> Self {
        self.options.width = width;
        self
    }

    /// Works along rows of `len` indices, as NumPy's `take_along_axis` does. Each index counts from
    /// the start of the same row of the input, as those of a [`Grade`](crate::Grade) of rows do.
    pub fn row_len(mut self, len: u64) -> Self {
        self.options.row_len = Some(len);
        self
    }

    /// The elements in each row of the input, where that is not [`row_len`](Self::row_len), as after
    /// a [`TopK`](crate::TopK).
    pub fn input_row_len(mut self, len: u64) -> Self {
        self.options.named_row_len = Some(len);
        self
    }

    /// The most indices that it will be recorded for. Required.
    pub fn max_len(mut self, len: u64) -> Self {
        self.options.max_len = Some(len);
        self
    }

    /// Compiles the pipelines.
    pub fn build(self, device: &Device) -> Result<Gather<T, I>> {
        let indexing = self.options.check::<T, I>(device, "gather")?;
        let Indexing { element, max_len, shape, workgroup, tile, .. } = indexing;
        check_loops(device, (MOST_ROUNDS_PER_WORD * (element.words() / workgroup)).into())?;
        let (wide_indices, in_rows) = (indexing.wide_indices(), indexing.in_rows());
        let spec = gather::Spec { workgroup, size: element.size(), tile, wide_indices, in_rows };
        let shader =
            gather::shader(device, gather::Variant { in_bytes: element.in_bytes() }, spec)?;
        let mut layout = ScratchLayout::new(device);
        Ok(Gather {
            tiler: Tiler::new(device, &mut layout, max_len, tile)?,
            kernel: Kernel::build(device, element.allow_shared_words(shader))?,
            workspace: Workspace::new("gather", layout, shape, max_len)?,
            indexing,
            types: PhantomData,
        })
    }
}

impl<T: Pod, I: ElementIndex> Gather<T, I> {
    scratch_methods!(workspace);

    /// The cost for a host length. A device length can add one dispatch.
    pub fn cost(&self, len: u64) -> Cost {
        let Indexing { element, index_bytes, max_len, .. } = self.indexing;
        let len = len.min(max_len.into());
        let data_bytes = len * (index_bytes + 2 * u64::from(element.bytes));
        Cost { dispatches: (len > 0).into(), data_bytes, status_bytes: 0 }
    }

    /// Sets `output[i]` to `input[order[i]]` for each `i` below `len`. An index past the end of
    /// `input`, or of its row, gives zeros.
    pub fn record(
        &self,
        rec: &mut Recorder,
        input: Slice<T>,
        order: Slice<I>,
        output: Slice<T>,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        let Indexing { element, width, named_row_len, .. } = self.indexing;
        let (inputs, outputs) = ([("order", order.len())], [("output", output.len() / width)]);
        let (mut call, extent) = self.workspace.call_over(scratch, len, &inputs, &outputs)?;
        let source = call.reads("input", input, input.len())?;
        let order = call.reads("order", order, extent.capacity)?;
        let target = call.writes("output", output, u64::from(extent.capacity) * width)?;
        if extent.capacity == 0 {
            return Ok(());
        }
        let [(source, source_lead), (target, target_lead)] =
            [source, target].map(|slice| element.bind(slice));
        let args = &gather::Args {
            extent,
            source,
            order,
            target,
            source_len: self.indexing.elements_in(input.len()),
            source_lead,
            target_lead,
            named_row_len,
        };
        rec.chain(c"vkprim gather", |rec| {
            let per_tile = self.tiler.begin(rec, call.scratch, extent)?;
            rec.dispatch(&self.kernel, args, per_tile)
        })
    }
}
