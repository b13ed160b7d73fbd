//! Runs of equal neighbouring keys.

use std::marker::PhantomData;
use std::ops::Range;

use super::kernels::runs;
use super::outputs::{Outputs, RunSlices};
use crate::device::{Bytes, Device, Parameters, Result, Slice};
use crate::record::{Cost, Kernel, Len, Recorder, ScratchLayout};
use crate::tile::{
    Call, CheckedExtent, LIST_ENTRY_BYTES, LookBack, Order, Shape, Tiler, Workspace, check_max_len,
    fit_list, scratch_methods,
};
use crate::types::{Key, words_of};

/// Of a tile's entry in look-back: the heads in it, and the place of the last.
const ENTRY_WORDS: u32 = 4;
/// Of shared memory for each invocation, besides the list of heads.
const SHARED_BYTES: u32 = 18;

/// Finds the runs of equal neighbouring keys, in one pass. Keys are equal if their bits are.
///
/// ```
/// use vkprim::{Gpu, Len, RunSlices, Runs};
///
/// let gpu = Gpu::new()?;
/// let runs = Runs::keys::<u32>().max_len(100).build(gpu.device())?;
/// let (keys, scratch) = (gpu.upload(&[7, 7, 2, 7])?, gpu.scratch(runs.scratch())?);
/// let (count, offsets) = (gpu.buffer(1)?, gpu.buffer(5)?);
/// let to = RunSlices::new(count.slice()).offsets(offsets.slice());
/// gpu.run(|rec| runs.record(rec, keys.slice(), to, Len::Host(4), scratch.slice()))?;
/// assert_eq!(gpu.read(count.slice())?, [3]);
/// assert_eq!(gpu.read(offsets.slice())?[..4], [0, 2, 3, 4]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Runs<K> {
    finder: Finder,
    workspace: Workspace,
    key: PhantomData<fn(K)>,
}

/// The description of a [`Runs`].
#[derive(Clone, Debug)]
#[must_use]
pub struct RunsBuilder<K> {
    pub(super) order: Order,
    pub(super) max_len: Option<u64>,
    key: PhantomData<fn(K)>,
}

/// The pass itself, which other operations record too.
#[derive(Clone, Debug)]
pub(super) struct Finder {
    kernel: Kernel<runs::Args>,
    tiler: Tiler,
    look_back: LookBack,
    order: Order,
    /// The elements of a subgroup, at most.
    stretch: u32,
    pub max_len: u32,
}

impl Runs<()> {
    /// Describes the runs of keys `K`.
    pub fn keys<K: Key>() -> RunsBuilder<K> {
        RunsBuilder { order: Order::of::<K>(), max_len: None, key: PhantomData }
    }
}

impl<K: Key> RunsBuilder<K> {
    /// Takes -0 and +0 as one key, and every NaN as one, as NumPy's `unique` does. A run's key is
    /// its first.
    pub fn numpy_order(mut self) -> Self {
        self.order.numpy = true;
        self
    }

    /// Compares only these bits, as [`SortBuilder::bits`](crate::SortBuilder::bits) does.
    pub fn bits(mut self, bits: Range<u32>) -> Self {
        self.order.bits = bits;
        self
    }

    /// The most keys that it will be recorded for. Required.
    pub fn max_len(mut self, len: u64) -> Self {
        self.max_len = Some(len);
        self
    }

    /// Compiles the pipelines.
    pub fn build(self, device: &Device) -> Result<Runs<K>> {
        device.or_addressed(&|device| self.clone().build_for(device))
    }

    fn build_for(self, device: &Device) -> Result<Runs<K>> {
        let mut layout = ScratchLayout::new(device);
        let finder = self.finder(device, &mut layout)?;
        Ok(Runs {
            workspace: Workspace::new("search for runs", layout, Shape::Whole, finder.max_len)?,
            finder,
            key: PhantomData,
        })
    }

    pub(super) fn finder(self, device: &Device, layout: &mut ScratchLayout) -> Result<Finder> {
        let kernel = const { runs::link(runs::Variant { key_words: words_of::<K>() }) };
        Finder::new(device, layout, self.order.checked(None)?, self.max_len, kernel)
    }
}

impl<K: Key> Runs<K> {
    /// Writes the runs of the first `len` keys.
    pub fn record(
        &self,
        rec: &mut Recorder,
        keys: Slice<K>,
        runs: RunSlices<K>,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        let (mut call, extent) =
            self.workspace.call_over(scratch, len, &[("keys", keys.len())], &[])?;
        let keys = call.reads("keys", keys, extent.capacity)?;
        let outputs = runs.check(&mut call, extent, ("", u64::MAX))?;
        rec.chain(c"vkprim runs", |rec| self.finder.record(rec, &call, keys, outputs, extent))
    }

    scratch_methods!(workspace);

    /// The cost for `len` keys. What is written for the runs comes on top, once.
    pub fn cost(&self, len: u64) -> Cost {
        self.finder.cost(len)
    }
}

impl Finder {
    fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        order: Order,
        max_len: Option<u64>,
        kernel: runs::Linked,
    ) -> Result<Self> {
        let max_len = check_max_len(device, "search for runs", max_len, order.key_bytes())?;
        let words = order.key_words;
        let class = format!("runs.k{}", 32 * words);
        let (workgroup, items, look_back) = device.tuned(&class, max_len.into(), |entry| {
            let known = [&["workgroup", "rows"][..], &LookBack::PARAMETERS].concat();
            let parameters = Parameters::new(device, entry, &known)?;
            let workgroup = parameters.workgroup(256, SHARED_BYTES + words * LIST_ENTRY_BYTES)?;
            let wanted = parameters.get("rows", 16 / words, 1, u32::BITS)?;
            let listed = fit_list(device.limits(), workgroup, SHARED_BYTES, wanted * words);
            Ok((workgroup, listed / words, LookBack::new(&parameters, workgroup)?))
        })?;
        let spec = runs::Spec {
            workgroup,
            items,
            poll: look_back.poll,
            spin: look_back.spin,
            withhold_every: device.faults().withhold_every,
        };
        Ok(Self {
            tiler: Tiler::with_status(device, layout, max_len, workgroup * items, ENTRY_WORDS)?,
            kernel: order.kernel(device, kernel.shader(device, spec)?)?,
            stretch: items * device.limits().max_lanes,
            look_back,
            order,
            max_len,
        })
    }

    pub fn cost(&self, len: u64) -> Cost {
        let (len, key) = (len.min(self.max_len.into()), self.order.key_bytes());
        let status = self.look_back.status_bytes(self.tiler.tiles(len), ENTRY_WORDS);
        // Each subgroup also reads the key before its own.
        let status_bytes = status + key * len.div_ceil(self.stretch.into());
        Cost { dispatches: 2, data_bytes: len * key + 4, status_bytes }
    }

    pub fn record(
        &self,
        rec: &mut Recorder,
        call: &Call,
        source_keys: Bytes,
        outputs: Outputs,
        extent: CheckedExtent,
    ) -> Result<()> {
        let Outputs { count, offsets, keys: target_keys, counts, numbers, wanted, output_len } =
            outputs;
        let (per_tile, status) =
            (self.tiler.begin(rec, call.scratch, extent)?, self.tiler.status.of(call.scratch));
        let args = &runs::Args {
            extent,
            source_keys,
            offsets,
            target_keys,
            counts,
            status,
            numbers,
            count,
            order: self.order.words(),
            wanted,
            output_len,
        };
        rec.dispatch(&self.kernel, args, per_tile)
    }
}
