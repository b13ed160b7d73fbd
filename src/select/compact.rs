//! Stable selection by flags.

use std::marker::PhantomData;

use bytemuck::Pod;

use super::check_element;
use super::kernels::select;
use crate::device::{Parameters, ensure};
use crate::record::{
    Faults, Length, Operand, ScratchLayout, check_disjoint, check_loops, check_max_len, with_len,
};
use crate::scan::tiler::Tiler;
use crate::scan::tuning::LookBack;
use crate::{Bytes, Cost, Device, Kernel, Len, Recorder, Result, Scratch, Slice};

/// Of a tile's entry in look-back.
const ENTRY_WORDS: u32 = 2;

/// Keeps the elements whose flag is not zero, in their order, and counts them.
///
/// ```
/// use vkprim::{Gpu, Len, Select};
///
/// let gpu = Gpu::new()?;
/// let select = Select::values::<f32>().max_len(1000).build(gpu.device())?;
/// let (input, flags) = (gpu.upload(&[0.5, 1.5, 2.5])?, gpu.upload(&[1, 0, 1])?);
/// let (output, count) = (gpu.buffer(3)?, gpu.buffer(1)?);
/// let scratch = gpu.scratch(select.scratch())?;
/// gpu.run(|rec| {
///     let (input, flags, output) = (input.slice(), flags.slice(), output.slice());
///     select.record(rec, input, flags, output, count.slice(), Len::Host(3), scratch.slice())
/// })?;
/// assert_eq!(gpu.read(count.slice())?, [2]);
/// assert_eq!(gpu.read(output.slice())?[..2], [0.5, 2.5]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Select<T> {
    kernel: Kernel<select::Args>,
    tiler: Tiler,
    look_back: LookBack,
    max_len: u32,
    scratch: Scratch,
    element: PhantomData<fn(T)>,
}

/// Marks a [`Select`] that writes the indices of the set flags.
#[derive(Clone, Copy, Debug)]
pub enum Indices {}

/// The description of a [`Select`].
#[derive(Clone, Debug)]
#[must_use]
pub struct SelectBuilder<T> {
    indices: bool,
    max_len: Option<u64>,
    element: PhantomData<fn(T)>,
}

impl Select<Indices> {
    /// Selects elements, whose size must be a multiple of 4 bytes.
    pub fn values<T: Pod>() -> SelectBuilder<T> {
        SelectBuilder { indices: false, max_len: None, element: PhantomData }
    }

    /// Selects the indices of the flags themselves.
    pub fn indices() -> SelectBuilder<Indices> {
        SelectBuilder { indices: true, max_len: None, element: PhantomData }
    }

    /// As [`Select::record`], as if the input were 0, 1, 2, ...
    pub fn record_indices(
        &self,
        rec: &mut Recorder,
        flags: Slice<u32>,
        output: Slice<u32>,
        count: Slice<u32>,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        let length =
            len.check(self.max_len, &[("flags", flags.len()), ("output", output.len())])?;
        let target = output.truncate(length.capacity.into()).bytes();
        self.run(rec, [Bytes::default(), target], flags, count, length, scratch)
    }
}

impl<T> SelectBuilder<T> {
    /// The most flags that it will be recorded for. Required.
    pub fn max_len(mut self, len: u64) -> Self {
        self.max_len = Some(len);
        self
    }

    /// Compiles the pipelines.
    pub fn build(self, device: &Device) -> Result<Select<T>> {
        let bytes = size_of::<T>() as u64;
        if !self.indices {
            check_element(bytes)?;
        }
        let max_len = check_max_len(device, "select", self.max_len, bytes)?;
        let (workgroup, rows, look_back) = device.tuned("select", max_len.into(), |entry| {
            let known = ["workgroup", "rows", "window", "spins"];
            let parameters = Parameters::new(device, entry, &known)?;
            let workgroup = parameters.workgroup(256, 16)?;
            Ok((
                workgroup,
                parameters.get("rows", 8, 1, 32)?,
                LookBack::new(&parameters, workgroup)?,
            ))
        })?;
        check_loops(device, bytes / 4 * u64::from(2 * rows))?;
        let spec = select::Spec {
            workgroup,
            rows,
            words: (bytes / 4) as u32,
            window: look_back.window,
            spins: look_back.spins,
            withhold_every: Faults::of(device).withhold_every,
            ..Default::default()
        };
        let mut layout = ScratchLayout::new(device);
        Ok(Select {
            tiler: Tiler::new(device, &mut layout, max_len, workgroup * rows, 1, ENTRY_WORDS)?,
            kernel: Kernel::build(device, select::shader(device, Default::default(), spec)?)?,
            look_back,
            max_len,
            scratch: layout.finish(),
            element: PhantomData,
        })
    }
}

impl<T: Pod> Select<T> {
    /// Writes those of the first `len` elements of `input` whose flag is not zero to the front of
    /// `output`, which must have room for all. Their number goes to the first element of `count`,
    /// ready for [`Len::Device`].
    #[expect(clippy::too_many_arguments)]
    pub fn record(
        &self,
        rec: &mut Recorder,
        input: Slice<T>,
        flags: Slice<u32>,
        output: Slice<T>,
        count: Slice<u32>,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        let held = [("input", input.len()), ("flags", flags.len()), ("output", output.len())];
        let length = len.check(self.max_len, &held)?;
        let elements = [input, output].map(|slice| slice.truncate(length.capacity.into()).bytes());
        self.run(rec, elements, flags, count, length, scratch)
    }
}

impl<T> Select<T> {
    /// The working memory that one run needs.
    pub fn scratch(&self) -> Scratch {
        self.scratch
    }

    /// The cost for `len` flags, of which `kept` are set.
    pub fn cost(&self, len: u64, kept: u64) -> Cost {
        let (len, bytes) = (len.min(self.max_len.into()), size_of::<T>() as u64);
        Cost {
            dispatches: 2,
            data_bytes: 4 * len + kept.min(len) * (bytes + bytes.max(4)) + 4,
            status_bytes: self.look_back.status_bytes(self.tiler.tiles(len), ENTRY_WORDS),
        }
    }

    fn run(
        &self,
        rec: &mut Recorder,
        [source, target]: [Bytes; 2],
        flags: Slice<u32>,
        count: Slice<u32>,
        length: Length,
        scratch: Bytes,
    ) -> Result<()> {
        ensure!(!count.is_empty(), InvalidArgument, "count is empty but must hold one element");
        let scratch = self.scratch.check("select", scratch)?;
        let (flags, count) =
            (flags.truncate(length.capacity.into()).bytes(), count.truncate(1).bytes());
        check_disjoint(&[
            Operand::Read("input", source),
            Operand::Read("flags", flags),
            Operand::Written("output", target),
            Operand::Written("count", count),
            Operand::Written("scratch", scratch),
            Operand::Read("the length", length.on_device.unwrap_or_default()),
        ])?;
        // The kernel runs on an empty input too, to write the count.
        let [source, flags] = [source, flags]
            .map(|slice| if slice.is_empty() { self.tiler.unused(scratch) } else { slice });
        let target = if target.is_empty() { self.tiler.spare(scratch) } else { target };
        let (given, status) = (self.tiler.given(length, scratch), self.tiler.status(scratch));
        rec.chain(c"vkprim select", |rec| {
            let per_tile = self.tiler.begin(rec, length, scratch)?;
            let args = with_len!(given, select { source, target, flags, count, status });
            rec.dispatch(&self.kernel, args, per_tile)
        })
    }
}
