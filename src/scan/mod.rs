//! Prefix scans, and the tiling that reduce, select and bincount share with them.

mod builder;
pub(crate) mod custom;
pub(crate) mod number;
pub(crate) mod tiler;
pub(crate) mod tuning;

mod kernels {
    include!(concat!(env!("OUT_DIR"), "/scan.rs"));
}

use std::marker::PhantomData;

pub use builder::ScanBuilder;
use bytemuck::Pod;
pub use custom::Operator;
use custom::{Params, params_of};
use kernels::{scan_spine, scan_sweep, scan_tiles, scan_totals};
pub use number::Number;
use tiler::Tiler;
use tuning::LookBack;

use crate::record::{Length, Operand, Region, check_disjoint, with_len};
use crate::{Bytes, Cost, Grid, Kernel, Len, Recorder, Result, Scratch, Slice};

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
    totals_kernel: Kernel<scan_totals::Args>,
    spine: Kernel<scan_spine::Args>,
    tiles: Kernel<scan_tiles::Args>,
    sweep: Option<Sweep>,
    tiler: Tiler,
    totals: Region,
    prefixes: Region,
    max_len: u32,
    workgroup: u32,
    result_bytes: u32,
    scratch: Scratch,
    types: PhantomData<fn(T, P) -> R>,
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
    scratch: Bytes,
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
        self.record_with(rec, input, output, &(), len, scratch)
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
        self.record_in_place_with(rec, data, &(), len, scratch)
    }
}

impl<T: Pod, P: Pod> Scan<T, T, P> {
    /// As [`Scan::record_in_place`], for a custom operator with parameters.
    pub fn record_in_place_with(
        &self,
        rec: &mut Recorder,
        data: Slice<T>,
        params: &P,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        let length = len.check(self.max_len, &[("data", data.len())])?;
        let scratch = self.scratch.check("scan", scratch)?;
        let data = data.truncate(length.capacity.into()).bytes();
        check_disjoint(&[
            Operand::Written("data", data),
            Operand::Written("scratch", scratch),
            Operand::Read("the length", length.on_device.unwrap_or_default()),
        ])?;
        let run = Run { source: data, target: data, params: params_of(params)?, length, scratch };
        rec.chain(c"vkprim scan", |rec| self.reduce_then_scan(rec, run))
    }
}

impl<T: Pod, R: Pod, P: Pod> Scan<T, R, P> {
    /// The working memory that one run needs.
    pub fn scratch(&self) -> Scratch {
        self.scratch
    }

    /// The cost of [`Scan::record`] for a host length. A device length can add one dispatch.
    pub fn cost(&self, len: u64) -> Cost {
        let len = len.min(self.max_len.into());
        match &self.sweep {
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
        let len = len.min(self.max_len.into());
        let totals = self.tiler.tiles(len) - 1;
        let read = len + totals * u64::from(self.tiler.tile);
        Cost {
            dispatches: if totals > 0 { 3 } else { (len > 0).into() },
            data_bytes: read * size_of::<T>() as u64 + len * size_of::<R>() as u64,
            // A total is written and read; a prefix is written, and read by each invocation.
            status_bytes: totals * u64::from(self.result_bytes) * u64::from(3 + self.workgroup),
        }
    }

    /// As [`Scan::record`], for a custom operator with parameters.
    pub fn record_with(
        &self,
        rec: &mut Recorder,
        input: Slice<T>,
        output: Slice<R>,
        params: &P,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        let length =
            len.check(self.max_len, &[("input", input.len()), ("output", output.len())])?;
        let scratch = self.scratch.check("scan", scratch)?;
        let source = input.truncate(length.capacity.into()).bytes();
        let target = output.truncate(length.capacity.into()).bytes();
        check_disjoint(&[
            Operand::Read("input", source),
            Operand::Written("output", target),
            Operand::Written("scratch", scratch),
            Operand::Read("the length", length.on_device.unwrap_or_default()),
        ])?;
        let run = Run { source, target, params: params_of(params)?, length, scratch };
        rec.chain(c"vkprim scan", |rec| match &self.sweep {
            Some(sweep) if length.capacity > self.tiler.tile => sweep.record(rec, run),
            _ => self.reduce_then_scan(rec, run),
        })
    }

    fn reduce_then_scan(&self, rec: &mut Recorder, run: Run) -> Result<()> {
        let Run { source, target, params, length, scratch } = run;
        let (totals, prefixes) = (self.totals.of(scratch), self.prefixes.of(scratch));
        let given = self.tiler.given(length, scratch);
        let mut per_tile = Grid::Linear(length.capacity.min(1));
        if length.capacity > self.tiler.tile {
            per_tile = self.tiler.begin(rec, length, scratch)?;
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
    fn record(&self, rec: &mut Recorder, run: Run) -> Result<()> {
        let Run { source, target, params, length, scratch } = run;
        let per_tile = self.tiler.begin(rec, length, scratch)?;
        let (given, status) = (self.tiler.given(length, scratch), self.tiler.status(scratch));
        let args = with_len!(given, scan_sweep { source, target, status, params });
        rec.dispatch(&self.kernel, args, per_tile)
    }
}
