//! A selection without its types.

use super::element::Element;
use super::kernels::select;
use crate::device::{Bytes, Device, Parameters, Result, Slice, ensure};
use crate::record::{Cost, Kernel, Len, OperatorInputs, Recorder, ScratchLayout, check_loops};
use crate::tile::{
    Call, CheckedExtent, CustomKernels, LIST_ENTRY_BYTES, LookBack, Shape, SliceLens, Tiler,
    Workspace, check_max_len, fit_list,
};
use crate::types::Storage;

/// Of a tile's entry in look-back.
const ENTRY_WORDS: u32 = 2;
/// Of shared memory for each invocation, besides the list of kept elements.
const SHARED_BYTES: u32 = 14;
/// An invocation takes fewer elements where they are so large that it would copy more words than this.
const MOST_WORDS_EACH: u32 = 128;

/// A builder's settings.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Options {
    pub indices: bool,
    pub partition: bool,
    pub also_wanted: bool,
    pub max_len: Option<u64>,
    pub predicate: Option<CustomKernels>,
    /// Of a predicate's elements, if they are 16-bit floats.
    pub halves: Option<Storage>,
}

#[derive(Clone, Debug)]
pub(super) struct Plan {
    kernel: Kernel<select::Args>,
    /// For a partition.
    counter: Option<Kernel<select::Args>>,
    tiler: Tiler,
    look_back: LookBack,
    options: Options,
    element: Element,
    /// Of a flag, or of what a predicate tests in its place.
    flag_bytes: u64,
    pub workspace: Workspace,
}

/// The caller's slices, cut to the length.
pub(super) struct Slices {
    pub source: Bytes,
    pub flags: Bytes,
    pub target: Bytes,
    pub count: Slice<u32>,
}

impl Plan {
    pub fn new(
        device: &Device,
        options: Options,
        element: Element,
        flag_bytes: u64,
    ) -> Result<Self> {
        device.or_addressed(&|device| Self::build(device, options, element, flag_bytes))
    }

    fn build(device: &Device, options: Options, element: Element, flag_bytes: u64) -> Result<Self> {
        let Options { indices, partition, also_wanted, predicate, .. } = options;
        ensure!(
            !(partition && also_wanted),
            InvalidArgument,
            "a partition writes every element, so it has no also_wanted"
        );
        let max_len =
            check_max_len(device, "select", options.max_len, flag_bytes.max(element.bytes.into()))?;
        let (workgroup, items, look_back) = device.tuned("select", max_len.into(), |entry| {
            let known = [&["workgroup", "rows"][..], &LookBack::PARAMETERS].concat();
            let parameters = Parameters::new(device, entry, &known)?;
            let workgroup = parameters.workgroup(256, SHARED_BYTES + LIST_ENTRY_BYTES)?;
            let look_back = LookBack::new(&parameters, workgroup)?;
            Ok((workgroup, parameters.get("rows", 16, 1, 32)?, look_back))
        })?;
        let items = items.min(MOST_WORDS_EACH / element.words());
        let items = fit_list(device.limits(), workgroup, SHARED_BYTES, items);
        // A round of the copy has a loop of four within it, or two such loops for four words.
        let rounds_per_word = if element.in_bytes() { 6 } else { 3 };
        check_loops(device, u64::from(element.words()) * u64::from(rounds_per_word * items))?;
        let kernel = |only_counts| {
            let spec = select::Spec {
                workgroup,
                items,
                size: element.size(),
                indices,
                also_wanted,
                partition,
                only_counts,
                poll: look_back.poll,
                spin: look_back.spin,
                withhold_every: device.faults().withhold_every,
                ..Default::default()
            };
            let shader =
                select::shader(device, select::Variant { in_bytes: element.in_bytes() }, spec)?;
            let form = if element.in_bytes() { "select_halves" } else { "select" };
            let shader = CustomKernels::replace_by(predicate, device, form, shader)?;
            let shader = options.halves.unwrap_or(Storage::Whole).fit(shader, "flags");
            Kernel::build(device, element.allow_shared_words(shader))
        };
        let mut layout = ScratchLayout::new(device);
        Ok(Self {
            tiler: Tiler::with_status(
                device,
                &mut layout,
                max_len,
                workgroup * items,
                ENTRY_WORDS,
            )?,
            kernel: kernel(false)?,
            counter: partition.then(|| kernel(true)).transpose()?,
            workspace: Workspace::new("select", layout, Shape::Whole, max_len)?,
            look_back,
            options,
            element,
            flag_bytes,
        })
    }

    pub fn cost(&self, len: u64, kept: u64) -> Cost {
        let (len, partition) = (len.min(self.workspace.max_len.into()), self.options.partition);
        // Indices are only written.
        let moved = u64::from(self.element.bytes) * if self.options.indices { 1 } else { 2 };
        let (flags, tiles) = (len * self.flag_bytes, self.tiler.tiles(len));
        let written = if partition { len } else { kept.min(len) };
        let select = Cost {
            dispatches: 2,
            data_bytes: flags + written * moved + 4 * self.count_words(),
            status_bytes: self.look_back.status_bytes(tiles, ENTRY_WORDS),
        };
        // Each tile adds to the number of set flags, and later reads it.
        let counting = Cost { dispatches: 1, data_bytes: flags, status_bytes: 8 * tiles };
        if partition { select.then(counting) } else { select }
    }

    fn count_words(&self) -> u64 {
        1 + u64::from(self.options.also_wanted)
    }

    pub fn record(
        &self,
        rec: &mut Recorder,
        Slices { source, flags, target, count }: Slices,
        operator: &OperatorInputs,
        (mut call, extent): (Call, CheckedExtent),
    ) -> Result<()> {
        ensure!(!count.is_empty(), InvalidArgument, "count is empty but must hold one element");
        ensure!(
            count.len() >= self.count_words(),
            InvalidArgument,
            "count holds one element, and also_wanted writes two"
        );
        // The target was cut to the length, so this has 32 bits.
        let output_len = (target.len() / u64::from(self.element.bytes)) as u32;
        ensure!(
            output_len == extent.capacity || self.options.also_wanted,
            InvalidArgument,
            "{} but output holds {output_len} elements; give it room for all, or build with also_wanted \
             to keep what fits and learn how many there were",
            extent.described()
        );
        // The kernel runs on an empty input too, to write the count.
        let source = call.reads("input", source, source.len())?;
        let flags = call.reads(
            if self.options.predicate.is_some() { "input" } else { "flags" },
            flags,
            flags.len(),
        )?;
        let target =
            call.writes("output", target, u64::from(output_len) * u64::from(self.element.bytes))?;
        let count = call.writes("count", count, self.count_words())?;
        let [(source, source_lead), (target, target_lead)] =
            [source, target].map(|slice| self.element.bind(slice));
        let (source_len, status) = (extent.capacity, self.tiler.status.of(call.scratch));
        let args = &select::Args {
            extent,
            source,
            target,
            flags,
            count,
            status,
            source_len,
            source_lead,
            target_lead,
            output_len,
            params: operator.pushed(),
        };
        call.reads_extras(operator)?;
        rec.chain_with(c"vkprim select", operator, |rec| {
            let per_tile = self.tiler.begin(rec, call.scratch, extent)?;
            if let Some(counter) = &self.counter {
                rec.dispatch(counter, args, per_tile)?;
                rec.compute_barrier();
            }
            rec.dispatch(&self.kernel, args, per_tile)
        })
    }

    /// Only a partition writes an element for each of the input's.
    pub fn call(
        &self,
        scratch: Bytes,
        len: Len,
        inputs: SliceLens,
        output_len: u64,
    ) -> Result<(Call, CheckedExtent)> {
        let output = self.options.partition.then_some(("output", output_len));
        self.workspace.call_over(scratch, len, inputs, output.as_slice())
    }
}
