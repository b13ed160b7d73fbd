//! A scan of each run of equal keys: the runs, and then a scan of them as segments.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;

use super::find::{Finder, Runs, RunsBuilder};
use super::outputs::Outputs;
use crate::device::{Bytes, Device, Result, Slice, ensure};
use crate::record::{Cost, Growing, Len, Recorder, Region, ScratchLayout};
use crate::scan::{Scan, ScanBuilder};
use crate::tile::{Shape, Workspace, extra_methods, scratch_methods};
use crate::types::Key;

/// A [`Scan`] that starts anew wherever the key `K` changes.
///
/// ```
/// use vkprim::{Gpu, Len, Scan};
///
/// let gpu = Gpu::new()?;
/// let scan = Scan::sum::<u32>().by_key::<u32>().max_len(100).build(gpu.device())?;
/// let (keys, input) = (gpu.upload(&[4, 4, 9, 9])?, gpu.upload(&[1, 2, 3, 4])?);
/// let (output, scratch) = (gpu.buffer(4)?, gpu.scratch(scan.scratch())?);
/// gpu.run(|rec| {
///     scan.record(rec, keys.slice(), input.slice(), output.slice(), Len::Host(4), scratch.slice())
/// })?;
/// assert_eq!(gpu.read(output.slice())?, [1, 3, 3, 7]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ScanByKey<K, T, R = T, P = ()> {
    scan: Scan<T, R, P>,
    plan: Arc<Plan>,
    key: PhantomData<fn(K)>,
}

#[derive(Debug)]
struct Plan {
    finder: Finder,
    count: Region,
    offsets: Growing,
    scan_scratch: Growing,
    workspace: Workspace,
}

/// The description of a [`ScanByKey`].
#[derive(Clone, Debug)]
#[must_use]
pub struct ScanByKeyBuilder<K, T, R = T, P = ()> {
    scan: ScanBuilder<T, R, P>,
    runs: RunsBuilder<K>,
}

impl<T: Pod, R: Pod, P: Pod> ScanBuilder<T, R, P> {
    /// Scans each run of equal neighbouring keys on its own.
    pub fn by_key<K: Key>(self) -> ScanByKeyBuilder<K, T, R, P> {
        let mut runs = Runs::keys::<K>();
        runs.max_len = self.max_len;
        ScanByKeyBuilder { scan: self, runs }
    }
}

impl<K: Key, T: Pod, R: Pod, P: Pod> ScanByKeyBuilder<K, T, R, P> {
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
    pub fn build(self, device: &Device) -> Result<ScanByKey<K, T, R, P>> {
        device.or_addressed(&|device| self.clone().build_for(device))
    }

    fn build_for(self, device: &Device) -> Result<ScanByKey<K, T, R, P>> {
        let why = "a scan by key has no rows or segments besides its runs";
        ensure!(self.scan.shape == Shape::Whole, InvalidArgument, "{why}");
        let mut layout = ScratchLayout::new(device);
        let finder = self.runs.finder(device, &mut layout)?;
        let max_len = finder.max_len;
        let scan = self.scan.max_len(max_len.into()).max_segments(max_len.into()).build(device)?;
        let inner = scan.clone();
        let plan = Plan {
            count: layout.region("the number of runs", 4)?,
            offsets: layout.growing("the runs' offsets", max_len, |len| 4 * (len + 1))?,
            scan_scratch: layout.nested_growing(max_len, move |len| inner.scratch_for(len))?,
            workspace: Workspace::new("scan by key", layout, Shape::Whole, max_len)?,
            finder,
        };
        Ok(ScanByKey { scan, plan: plan.into(), key: PhantomData })
    }
}

impl<K: Key, T: Pod, R: Pod> ScanByKey<K, T, R> {
    /// Writes the scan of the first `len` elements of `input` to `output`.
    pub fn record(
        &self,
        rec: &mut Recorder,
        keys: Slice<K>,
        input: Slice<T>,
        output: Slice<R>,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        let Plan { finder, workspace, count, offsets, scan_scratch } = &*self.plan;
        let inputs = [("keys", keys.len()), ("input", input.len())];
        let (mut call, extent) =
            workspace.call_over(scratch, len, &inputs, &[("output", output.len())])?;
        let (output_len, capacity) = (extent.capacity, u64::from(extent.capacity));
        let keys = call.reads("keys", keys, capacity)?;
        call.reads("input", input, capacity)?;
        call.writes("output", output, capacity)?;
        if capacity == 0 {
            return Ok(());
        }
        let outputs = Outputs::none(&mut call, count.of(scratch), output_len)
            .with_offsets(offsets.of(call.scratch));
        call.reads_extras(&self.scan.inputs)?;
        rec.chain(c"vkprim scan by key", |rec| {
            finder.record(rec, &call, keys, outputs, extent)?;
            rec.compute_barrier();
            let (input, scratch) = (input.truncate(capacity), scan_scratch.of(call.scratch));
            self.scan.record(rec, input, output, outputs.segments(), scratch)
        })
    }
}

impl<K, T: Pod, R: Pod, P: Pod> ScanByKey<K, T, R, P> {
    /// As [`Scan::with`].
    pub fn with(&self, params: &P) -> Result<ScanByKey<K, T, R>> {
        Ok(ScanByKey { scan: self.scan.with(params)?, plan: self.plan.clone(), key: PhantomData })
    }

    extra_methods!(scan.inputs);

    /// As [`Scan::starting_at`]. Each run starts from `value`.
    #[must_use]
    pub fn starting_at(&self, value: R) -> Self {
        Self { scan: self.scan.starting_at(value), plan: self.plan.clone(), key: PhantomData }
    }

    /// As [`Scan::starting_from`].
    #[must_use]
    pub fn starting_from(&self, initial: Slice<R>) -> Self {
        Self { scan: self.scan.starting_from(initial), plan: self.plan.clone(), key: PhantomData }
    }

    scratch_methods!(plan.workspace);

    /// An estimate of the cost for `len` elements, whose status is that of the most runs.
    pub fn cost(&self, len: u64) -> Cost {
        let len = len.min(self.plan.finder.max_len.into());
        // The offsets are written, and only the device knows their number.
        let offsets = Cost { dispatches: 1, data_bytes: 0, status_bytes: 4 * (len + 1) };
        match len {
            0 => Cost::default(),
            _ => Cost::total([self.plan.finder.cost(len), offsets, self.scan.cost(len)]),
        }
    }
}
