//! Reordering by a list of indices.

use std::marker::PhantomData;

use bytemuck::Pod;

use super::check_element;
use super::kernels::gather;
use crate::record::{Operand, ScratchLayout, check_disjoint};
use crate::scan::tiler::{Tiler, check_loops, check_max_len, with_len};
use crate::{Bytes, Cost, Device, Kernel, Len, Recorder, Result, Scratch, Slice};

/// The words that a workgroup moves, unless one element has more.
const TILE_WORDS: u32 = 1024;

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
    max_len: u32,
    scratch: Scratch,
    element: PhantomData<fn(T)>,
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
    /// Gathers elements, whose size must be a multiple of 4 bytes.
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
        let bytes = self.width.saturating_mul(size_of::<T>() as u64);
        check_max_len(device, "gather", Some(1), bytes)?;
        check_element(bytes)?;
        let max_len = check_max_len(device, "gather", self.max_len, bytes)?;
        let (workgroup, words) = (device.limits().max_invocations.min(256), (bytes / 4) as u32);
        check_loops(device, (2 * words / workgroup).into())?;
        let spec = gather::Spec { workgroup, words, tile: (TILE_WORDS / words).max(1) };
        let mut layout = ScratchLayout::new(device);
        Ok(Gather {
            tiler: Tiler::new(device, &mut layout, max_len, spec.tile, 1, 0)?,
            kernel: Kernel::build(device, gather::shader(device, Default::default(), spec)?)?,
            width: self.width,
            max_len,
            scratch: layout.finish(),
            element: PhantomData,
        })
    }
}

impl<T: Pod> Gather<T> {
    /// The working memory that one run needs.
    pub fn scratch(&self) -> Scratch {
        self.scratch
    }

    /// The cost for a host length. A device length can add one dispatch.
    pub fn cost(&self, len: u64) -> Cost {
        let len = len.min(self.max_len.into());
        let data_bytes = len * (4 + 2 * self.width * size_of::<T>() as u64);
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
        let held = [("order", order.len()), ("output", output.len() / self.width)];
        let length = len.check(self.max_len, &held)?;
        let scratch = self.scratch.check("gather", scratch)?;
        let order = order.truncate(length.capacity.into()).bytes();
        let target = output.truncate(u64::from(length.capacity) * self.width).bytes();
        check_disjoint(&[
            Operand::Read("input", input.bytes()),
            Operand::Read("order", order),
            Operand::Written("output", target),
            Operand::Written("scratch", scratch),
            Operand::Read("the length", length.on_device.unwrap_or_default()),
        ])?;
        if length.capacity == 0 {
            return Ok(());
        }
        // An input with more elements than this cannot be bound, and the dispatch says so.
        let source_len = u32::try_from(input.len() / self.width).unwrap_or(u32::MAX);
        let source = if source_len == 0 { self.tiler.unused(scratch) } else { input.bytes() };
        let given = self.tiler.given(length, scratch);
        rec.chain(c"vkprim gather", |rec| {
            let per_tile = self.tiler.begin(rec, length, scratch)?;
            let args = with_len!(given, gather { source, order, target, source_len });
            rec.dispatch(&self.kernel, args, per_tile)
        })
    }
}
