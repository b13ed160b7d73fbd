//! Prefix scans.

mod builder;
#[cfg(feature = "standalone")]
mod slices;
mod tuning;

mod kernels {
    include!(concat!(env!("OUT_DIR"), "/scan.rs"));
}

use std::marker::PhantomData;
use std::sync::Arc;

pub use builder::ScanBuilder;
use bytemuck::Pod;
use kernels::{scan_spine, scan_sweep, scan_tiles, scan_totals};

use crate::device::{Class, is_among};
use crate::record::{Growing, Length, with_len};
use crate::tile::{Call, LookBack, Params, Tiler, Workspace, params_of};
use crate::{Bytes, Cost, Grid, Kernel, Len, Recorder, Result, Scratch, Slice};

pub(crate) const CLASSES: &[Class] =
    &[Class { name: "scan", revision: 1, has: |rest| is_among(rest, &[&["32", "64", "custom"]]) }];

/// A prefix scan of elements `T` to results `R`, with a custom operator's parameters `P`.
///
/// The same input, device and tuning give the same bits, for floats too.
///
/// ```
/// use vkprim::{Gpu, Len, Scan};
///
/// let gpu = Gpu::new()?;
/// let scan = Scan::sum::<u32>().exclusive().max_len(1000).build(gpu.device())?;
/// let (data, scratch) = (gpu.upload(&[3, 1, 4, 1])?, gpu.scratch(scan.scratch())?);
/// gpu.run(|rec| scan.record_in_place(rec, data.slice(), Len::Host(4), scratch.slice()))?;
/// assert_eq!(gpu.read(data.slice())?, [0, 3, 4, 8]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scan<T, R = T, P = ()> {
    plan: Arc<Plan>,
    params: Params,
    types: PhantomData<fn(T, P) -> R>,
}

/// A scan without its types.
#[derive(Debug)]
struct Plan {
    totals_kernel: Kernel<scan_totals::Args>,
    spine: Kernel<scan_spine::Args>,
    tiles: Kernel<scan_tiles::Args>,
    sweep: Option<Sweep>,
    tiler: Tiler,
    totals: Growing,
    prefixes: Growing,
    max_len: u32,
    workgroup: u32,
    result_bytes: u32,
    workspace: Workspace,
}

/// The path that takes one pass.
#[derive(Clone, Debug)]
struct Sweep {
    kernel: Kernel<scan_sweep::Args>,
    tiler: Tiler,
    look_back: LookBack,
}

/// The checked arguments of one run.
#[derive(Clone, Copy)]
struct Run {
    source: Bytes,
    target: Bytes,
    params: Params,
    length: Length,
}

impl<T: Pod, R: Pod> Scan<T, R> {
    /// Writes the scan of the first `len` elements of `input` to `output`.
    pub fn record(
        &self,
        rec: &mut Recorder,
        input: Slice<T>,
        output: Slice<R>,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        let (plan, held) = (&*self.plan, [("input", input.len()), ("output", output.len())]);
        let (mut call, length) =
            plan.workspace.call_with_length(scratch, len, plan.max_len, &held)?;
        let source = call.reads("input", input, length.capacity)?;
        let target = call.writes("output", output, length.capacity)?;
        let run = Run { source, target, params: self.params, length };
        rec.chain(c"vkprim scan", |rec| match &plan.sweep {
            Some(sweep) if length.capacity > plan.tiler.tile => sweep.record(rec, &call, run),
            _ => plan.reduce_then_scan(rec, &call, run),
        })
    }
}

impl<T: Pod> Scan<T> {
    /// Replaces the first `len` elements of `data` with their scan. No workgroup waits for another.
    pub fn record_in_place(
        &self,
        rec: &mut Recorder,
        data: Slice<T>,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        let (plan, held) = (&*self.plan, [("data", data.len())]);
        let (mut call, length) =
            plan.workspace.call_with_length(scratch, len, plan.max_len, &held)?;
        let data = call.writes("data", data, length.capacity)?;
        let run = Run { source: data, target: data, params: self.params, length };
        rec.chain(c"vkprim scan", |rec| self.plan.reduce_then_scan(rec, &call, run))
    }
}

impl<T: Pod, P: Pod> Scan<T, T, P> {
    /// The same as [`Scan::with`], then [`Scan::record_in_place`].
    pub fn record_in_place_with(
        &self,
        rec: &mut Recorder,
        data: Slice<T>,
        params: &P,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        self.with(params)?.record_in_place(rec, data, len, scratch)
    }
}

impl<T: Pod, R: Pod, P: Pod> Scan<T, R, P> {
    /// The same scan with these parameters for its custom operator, ready to record. It shares the
    /// pipelines, and allocates nothing.
    pub fn with(&self, params: &P) -> Result<Scan<T, R>> {
        Ok(Scan { plan: self.plan.clone(), params: params_of(params)?, types: PhantomData })
    }

    /// The working memory that one run needs.
    pub fn scratch(&self) -> Scratch {
        self.plan.workspace.scratch
    }

    /// The scratch for a length up to `len`; see [`Scratch`].
    pub fn scratch_for(&self, len: u64) -> Scratch {
        self.plan.workspace.scratch_for(len)
    }

    /// The cost of [`Scan::record`] for a host length. A device length can add one dispatch.
    pub fn cost(&self, len: u64) -> Cost {
        let len = len.min(self.plan.max_len.into());
        match &self.plan.sweep {
            Some(Sweep { tiler, look_back, .. }) if tiler.tiles(len) > 1 => Cost {
                dispatches: 2,
                data_bytes: 2 * len * size_of::<T>() as u64,
                status_bytes: look_back.status_bytes(tiler.tiles(len), size_of::<T>() as u32 / 2),
            },
            _ => self.cost_in_place(len),
        }
    }

    /// The same for [`Scan::record_in_place`].
    pub fn cost_in_place(&self, len: u64) -> Cost {
        let len = len.min(self.plan.max_len.into());
        let totals = self.plan.tiler.tiles(len) - 1;
        let read = len + totals * u64::from(self.plan.tiler.tile);
        Cost {
            dispatches: if totals > 0 { 3 } else { (len > 0).into() },
            data_bytes: read * size_of::<T>() as u64 + len * size_of::<R>() as u64,
            // A total is written and read; a prefix is written, and read by each invocation.
            status_bytes: totals
                * u64::from(self.plan.result_bytes)
                * u64::from(3 + self.plan.workgroup),
        }
    }

    /// The same as [`Scan::with`], then [`Scan::record`].
    pub fn record_with(
        &self,
        rec: &mut Recorder,
        input: Slice<T>,
        output: Slice<R>,
        params: &P,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        self.with(params)?.record(rec, input, output, len, scratch)
    }
}

impl Plan {
    fn reduce_then_scan(&self, rec: &mut Recorder, call: &Call, run: Run) -> Result<()> {
        let Run { source, target, params, length } = run;
        let (totals, prefixes) = (self.totals.of(call.room), self.prefixes.of(call.room));
        let given = call.given(length);
        let mut per_tile = Grid::Linear(length.capacity.min(1));
        if length.capacity > self.tiler.tile {
            per_tile = self.tiler.begin(rec, call, length)?;
            let args = with_len!(given, scan_totals { source, totals, params, target_at: 0 });
            rec.dispatch(&self.totals_kernel, args, per_tile)?;
            rec.compute_barrier();
            let args = with_len!(
                given,
                scan_spine { totals, prefixes, params, source_at: 0, target_at: 0 }
            );
            rec.dispatch(&self.spine, args, Grid::Linear(1))?;
            rec.compute_barrier();
        }
        let args = with_len!(given, scan_tiles { source, target, prefixes, params });
        rec.dispatch(&self.tiles, args, per_tile)
    }
}

impl Sweep {
    fn record(&self, rec: &mut Recorder, call: &Call, run: Run) -> Result<()> {
        let Run { source, target, params, length } = run;
        let per_tile = self.tiler.begin(rec, call, length)?;
        let (given, status) = (call.given(length), self.tiler.status(call));
        let args = with_len!(given, scan_sweep { source, target, status, params });
        rec.dispatch(&self.kernel, args, per_tile)
    }
}
