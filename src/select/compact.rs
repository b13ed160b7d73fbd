//! Stable selection by flags.

use std::marker::PhantomData;

use bytemuck::Pod;

use super::element::Element;
use super::kernels::select;
use crate::device::{Parameters, ensure};
use crate::record::{Faults, Length, ScratchLayout, check_loops, check_max_len, with_len};
use crate::tile::{Call, LookBack, Tiler, Workspace};
use crate::{Bytes, Cost, Device, Kernel, Len, Recorder, Result, Scratch, Slice};

/// Of a tile's entry in look-back.
const ENTRY_WORDS: u32 = 2;
/// Of shared memory for each invocation, besides the list of kept elements.
const SHARED_BYTES: u32 = 16;
/// An invocation takes fewer rows of elements so large that it would copy more words than this.
const MOST_WORDS_EACH: u32 = 128;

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
    width: u64,
    also_wanted: bool,
    element: Element,
    max_len: u32,
    workspace: Workspace,
    value: PhantomData<fn(T)>,
}

/// Marks a [`Select`] that writes the indices of the set flags.
#[derive(Clone, Copy, Debug)]
pub enum Indices {}

/// The description of a [`Select`].
#[derive(Clone, Debug)]
#[must_use]
pub struct SelectBuilder<T> {
    indices: bool,
    width: u64,
    also_wanted: bool,
    max_len: Option<u64>,
    element: PhantomData<fn(T)>,
}

impl Select<Indices> {
    /// Selects elements of any size. Multiples of 4 bytes are fastest, and must start on a word.
    pub fn values<T: Pod>() -> SelectBuilder<T> {
        SelectBuilder::new(false)
    }

    /// Selects the indices of the flags themselves.
    pub fn indices() -> SelectBuilder<Indices> {
        SelectBuilder::new(true)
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
        let held = [("flags", flags.len())];
        let (call, length) = self.workspace.call_with_length(scratch, len, self.max_len, &held)?;
        let target = output.truncate(length.capacity.into()).bytes();
        self.run(rec, [Bytes::default(), target], flags, count, length, call)
    }
}

impl<T: Pod> SelectBuilder<T> {
    /// Makes each element a run of this many `T`s, for a size that is known only at run time.
    pub fn width(mut self, width: u64) -> Self {
        self.width = width;
        self
    }
}

impl<T> SelectBuilder<T> {
    fn new(indices: bool) -> Self {
        Self { indices, width: 1, also_wanted: false, max_len: None, element: PhantomData }
    }

    /// For an output that may be too small: `count` takes two numbers, that of the elements
    /// written and then that of the set flags. The second is larger if some did not fit.
    pub fn also_wanted(mut self) -> Self {
        self.also_wanted = true;
        self
    }

    /// The most flags that it will be recorded for. Required.
    pub fn max_len(mut self, len: u64) -> Self {
        self.max_len = Some(len);
        self
    }

    /// Compiles the pipelines.
    pub fn build(self, device: &Device) -> Result<Select<T>> {
        let element = match self.indices {
            true => Element { bytes: 4 },
            false => Element::new::<T>(device, "select", self.width)?,
        };
        let max_len = check_max_len(device, "select", self.max_len, element.bytes.into())?;
        // As LISTS of the kernel: a word of shared memory for each flag.
        let lists = element.bytes != 4;
        let (workgroup, mut rows, look_back) = device.tuned("select", max_len.into(), |entry| {
            let known = [&["workgroup", "rows"][..], &LookBack::PARAMETERS].concat();
            let parameters = Parameters::new(device, entry, &known)?;
            let workgroup = parameters.workgroup(256, SHARED_BYTES + 4 * u32::from(lists))?;
            let look_back = LookBack::new(&parameters, workgroup)?;
            Ok((workgroup, parameters.get("rows", 8, 1, 32)?, look_back))
        })?;
        if lists {
            let room = (device.limits().shared_bytes / workgroup).saturating_sub(SHARED_BYTES) / 4;
            rows = rows.min(room).min(MOST_WORDS_EACH / element.words()).max(1);
        }
        // A round of the copy has a loop of four within it, or two such loops for four words.
        let rounds_per_word = if element.in_bytes() { 6 } else { 3 };
        check_loops(device, u64::from(element.words()) * u64::from(rounds_per_word * rows))?;
        let spec = select::Spec {
            workgroup,
            rows,
            size: element.size(),
            indices: self.indices,
            also_wanted: self.also_wanted,
            poll: look_back.poll,
            spin: look_back.spin,
            withhold_every: Faults::of(device).withhold_every,
            ..Default::default()
        };
        let shader =
            select::shader(device, select::Variant { in_bytes: element.in_bytes() }, spec)?;
        let mut layout = ScratchLayout::new(device);
        Ok(Select {
            tiler: Tiler::new(device, &mut layout, max_len, workgroup * rows, 1, ENTRY_WORDS)?,
            kernel: Kernel::build(device, element.allow_shared_words(shader))?,
            look_back,
            width: self.width,
            also_wanted: self.also_wanted,
            element,
            max_len,
            workspace: Workspace::new("select", layout)?,
            value: PhantomData,
        })
    }
}

impl<T: Pod> Select<T> {
    /// Writes those of the first `len` elements of `input` whose flag is not zero to the front of
    /// `output`, as many as fit. The number written goes to the first element of `count`, ready
    /// for [`Len::Device`].
    ///
    /// A host length over the size of `output` needs [`SelectBuilder::also_wanted`].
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
        let held = [("input", input.len() / self.width), ("flags", flags.len())];
        let (call, length) = self.workspace.call_with_length(scratch, len, self.max_len, &held)?;
        let used = u64::from(length.capacity) * self.width;
        let elements = [input, output].map(|slice| slice.truncate(used).bytes());
        self.run(rec, elements, flags, count, length, call)
    }
}

impl<T> Select<T> {
    /// The working memory that one run needs.
    pub fn scratch(&self) -> Scratch {
        self.workspace.scratch
    }

    /// The scratch for a length up to `len`; see [`Scratch`].
    pub fn scratch_for(&self, len: u64) -> Scratch {
        self.workspace.scratch_for(len)
    }

    /// The cost for `len` flags, of which `kept` are set and have room.
    pub fn cost(&self, len: u64, kept: u64) -> Cost {
        let (len, bytes) = (len.min(self.max_len.into()), u64::from(self.element.bytes));
        // Indices are only written.
        let moves = if size_of::<T>() == 0 { 1 } else { 2 };
        Cost {
            dispatches: 2,
            data_bytes: 4 * len + kept.min(len) * moves * bytes + 4 * self.count_words(),
            status_bytes: self.look_back.status_bytes(self.tiler.tiles(len), ENTRY_WORDS),
        }
    }

    fn count_words(&self) -> u64 {
        1 + u64::from(self.also_wanted)
    }

    fn run(
        &self,
        rec: &mut Recorder,
        [source, target]: [Bytes; 2],
        flags: Slice<u32>,
        count: Slice<u32>,
        length: Length,
        mut call: Call,
    ) -> Result<()> {
        ensure!(!count.is_empty(), InvalidArgument, "count is empty but must hold one element");
        ensure!(
            count.len() >= self.count_words(),
            InvalidArgument,
            "count holds one element, and also_wanted writes two"
        );
        // The target was cut to the length, so this has 32 bits.
        let room = (target.len() / u64::from(self.element.bytes)) as u32;
        ensure!(
            room == length.capacity || length.on_device.is_some() || self.also_wanted,
            InvalidArgument,
            "the length is {} but output holds {room} elements; give it room for all, or build \
             with also_wanted to keep what fits and learn how many there were",
            length.capacity
        );
        // The kernel runs on an empty input too, to write the count.
        let source = call.reads("input", source, source.len())?;
        let flags = call.reads("flags", flags, length.capacity)?;
        let target =
            call.writes("output", target, u64::from(room) * u64::from(self.element.bytes))?;
        let count = call.writes("count", count, self.count_words())?;
        let [(source, source_lead), (target, target_lead)] =
            [source, target].map(|slice| self.element.bind(slice));
        let source_len = length.capacity;
        let (given, status) = (call.given(length), self.tiler.status(&call));
        rec.chain(c"vkprim select", |rec| {
            let per_tile = self.tiler.begin(rec, &call, length)?;
            let args = with_len!(
                given,
                select {
                    source,
                    target,
                    flags,
                    count,
                    status,
                    source_len,
                    source_lead,
                    target_lead,
                    room
                }
            );
            rec.dispatch(&self.kernel, args, per_tile)
        })
    }
}
