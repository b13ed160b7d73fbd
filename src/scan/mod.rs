//! Prefix scans.

mod builder;
mod marks;
mod parts;
mod plain;
mod problem;
#[cfg(feature = "standalone")]
mod slices;
mod sweep;
mod tree;
mod tree_shape;
mod tuning;

mod kernels {
    include!(concat!(env!("OUT_DIR"), "/scan.rs"));
}

use std::marker::PhantomData;
use std::sync::Arc;

pub use builder::ScanBuilder;
use bytemuck::Pod;
use marks::Marks;
use problem::{Method, Problem, Run};

use crate::device::{Class, ensure, is_among};
use crate::record::Length;
use crate::tile::{Params, Shape, Workspace, mismatched_extent, params_of};
use crate::{Bytes, Cost, Extent, Len, Recorder, Result, Scratch, Slice};

pub(crate) const CLASSES: &[Class] =
    &[Class { name: "scan", revision: 1, has: |rest| is_among(rest, &[&["32", "64", "custom"]]) }];

/// A prefix scan of elements `T` to results `R`, with a custom operator's parameters `P`.
///
/// The same input, device and tuning give the same bits, for floats too. The sums of a row or
/// segment have the bits that they would have in an input of its own, wherever it stands.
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
    total: Option<Bytes>,
    types: PhantomData<fn(T, P) -> R>,
}

/// A scan without its types.
#[derive(Debug)]
struct Plan {
    problem: Problem,
    method: Box<dyn Method>,
    marks: Option<Marks>,
    workspace: Workspace,
}

impl<T: Pod, R: Pod> Scan<T, R> {
    /// Writes the scan of `input` to `output`: of the first [`Len`] elements, or of each of some
    /// [`Segments`](crate::Segments). The rest of `output` stays as it is.
    pub fn record(
        &self,
        rec: &mut Recorder,
        input: Slice<T>,
        output: Slice<R>,
        extent: impl Into<Extent>,
        scratch: Bytes,
    ) -> Result<()> {
        let slices = (Some(input.bytes()), output.bytes(), self.total);
        self.plan.record(rec, slices, self.params, extent.into(), scratch)
    }
}

impl<T: Pod> Scan<T> {
    /// As [`Scan::record`], replacing the elements of `data`. No workgroup waits for another.
    pub fn record_in_place(
        &self,
        rec: &mut Recorder,
        data: Slice<T>,
        extent: impl Into<Extent>,
        scratch: Bytes,
    ) -> Result<()> {
        self.plan.record(rec, (None, data.bytes(), self.total), self.params, extent.into(), scratch)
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
        let (plan, params) = (self.plan.clone(), params_of(params)?);
        Ok(Scan { plan, params, total: self.total, types: PhantomData })
    }

    /// The same scan, which also writes its result over the whole length to the first element of
    /// `total`, at no extra dispatch. A sum of `u32` is then ready for [`Len::Device`]. It shares
    /// the pipelines, and allocates nothing.
    #[must_use]
    pub fn total_to(&self, total: Slice<R>) -> Self {
        let (plan, total) = (self.plan.clone(), Some(total.bytes()));
        Self { plan, params: self.params, total, types: PhantomData }
    }

    /// The working memory that one run needs.
    pub fn scratch(&self) -> Scratch {
        self.plan.workspace.scratch
    }

    /// The scratch for a length up to `len`; see [`Scratch`].
    pub fn scratch_for(&self, len: u64) -> Scratch {
        self.plan.workspace.scratch_for(len)
    }

    /// The cost of [`Scan::record`] for a host length. A device length can add one dispatch. For
    /// segments that cover `len` elements it is an estimate.
    pub fn cost(&self, len: u64) -> Cost {
        self.plan.cost(len, false)
    }

    /// The same for [`Scan::record_in_place`].
    pub fn cost_in_place(&self, len: u64) -> Cost {
        self.plan.cost(len, true)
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
    fn cost(&self, len: u64, in_place: bool) -> Cost {
        let len = len.min(self.problem.max_len.into());
        let cost = self.method.cost(&self.problem, len, in_place);
        let Some(marks) = self.marks.as_ref().filter(|_| len > 0) else { return cost };
        marks.cost(len as u32).then(cost)
    }

    /// The input is `None` in place.
    fn record(
        &self,
        rec: &mut Recorder,
        (input, output, total): (Option<Bytes>, Bytes, Option<Bytes>),
        params: Params,
        extent: Extent,
        scratch: Bytes,
    ) -> Result<()> {
        let Problem { shape, max_len, input_bytes, output_bytes, .. } = self.problem;
        let [input_bytes, output_bytes] = [input_bytes, output_bytes].map(u64::from);
        let name = if input.is_some() { "output" } else { "data" };
        let outputs = output.len() / output_bytes;
        let held = [input.map_or((name, outputs), |input| ("input", input.len() / input_bytes))];
        let (mut call, length, segments) = match (extent, &self.marks) {
            (Extent::First(len), None) => {
                let (call, length) =
                    self.workspace.call_with_length(scratch, len, max_len, &held)?;
                (call, length, None)
            }
            (Extent::Segments(segments), Some(marks)) => {
                let capacity = held[0].1.min(max_len.into()) as u32;
                let mut call = self.workspace.call_up_to(scratch, capacity.into())?;
                let segments = call.segments(segments, marks.max_segments)?;
                (call, Length { capacity, on_device: None }, Some((marks, segments)))
            }
            _ => return Err(mismatched_extent()),
        };
        length.check_output(name, outputs)?;
        let capacity = u64::from(length.capacity);
        let source = input.map(|input| call.reads("input", input, capacity * input_bytes));
        let (source, target) =
            (source.transpose()?, call.writes(name, output, capacity * output_bytes)?);
        if let Some(total) = total {
            let why = "rows and segments have no one total; reduce them, or take each one's last";
            ensure!(shape == Shape::Whole, InvalidArgument, "{why}");
            ensure!(!total.is_empty(), InvalidArgument, "total is empty but must hold one element");
        }
        let mut run = Run {
            source: source.unwrap_or(target),
            target,
            in_place: input.is_none(),
            total: call.writes("total", total.unwrap_or_default(), output_bytes)?,
            marks: call.unread,
            segments: segments.map(|(_, segments)| segments),
            writes_total: total.is_some(),
            params,
            length,
        };
        rec.chain(c"vkprim scan", |rec| {
            if let Some((marks, segments)) = segments {
                if capacity == 0 || segments.0.capacity == 0 {
                    return Ok(());
                }
                run.length = marks.record(rec, &call, segments, length.capacity)?;
                run.marks = marks.region.of(call.room);
            }
            self.method.record(rec, &call, run)
        })
    }
}
