//! Counts and deterministic sums by bin.

/// Builds kernel `$name` in a variant, and with a `Spec`.
macro_rules! kernel {
    ($device:expr, $problem:expr, $name:ident { $($variant:tt)* }, { $($spec:tt)* }) => {{
        let (variant, spec) = ($name::Variant { $($variant)* }, $name::Spec { $($spec)* });
        Kernel::build($device, $problem.fit($name::shader($device, variant, spec)?))?
    }};
}

mod bins;
mod builder;
mod clear;
mod input_order;
mod order_free;
mod partition;
mod pass;
mod sharing;
mod single_runs;
#[cfg(feature = "standalone")]
pub(crate) mod slices;
mod stretches;
mod texture;
mod wide_runs;

mod kernels {
    include!(concat!(env!("OUT_DIR"), "/bincount.rs"));
}

use std::marker::PhantomData;
use std::sync::Arc;

pub use builder::{BinIndex, BincountBuilder, Summation, Weight};
use bytemuck::Pod;
use clear::Clear;
use input_order::InputOrder;
use order_free::OrderFree;
use pass::{Pass, Totals};
pub use texture::{TexelMap, TextureHistogram, TextureHistogramBuilder};

use crate::device::{Class, Subclasses, ensure, is_among};
use crate::record::{GivenLen, Length, Region, Room};
use crate::tile::{Call, Storage, Workspace};
use crate::{Bytes, Cost, Len, Recorder, Result, Scratch, Shader, Slice};

pub(crate) const CLASSES: &[Class] =
    &[Class { name: "bincount", revision: 1, has: |rest| is_among(rest, SUBCLASSES) }];

const SUBCLASSES: Subclasses = &[&[
    "ordered",
    "partition",
    "atomic",
    "atomic.count",
    "atomic.integer",
    "atomic.exponent",
    "atomic.fixed",
]];

/// Of the kernels that have an invocation for each bin.
const PER_BIN_WORKGROUP: u32 = 128;

/// Counts values `V` by bin, or adds their weights `W`. Values that have no bin are ignored, and
/// counted apart. The result has the same bits on every run and every device.
///
/// ```
/// use vkprim::{Bincount, Gpu, Len};
///
/// let gpu = Gpu::new()?;
/// let bincount = Bincount::values::<i32>(3).weights::<f32>().max_len(1000).build(gpu.device())?;
/// let (values, weights) = (gpu.upload(&[2, 0, -1, 2])?, gpu.upload(&[0.5, 1.0, 9.0, 0.25])?);
/// let (sums, scratch) = (gpu.buffer(3)?, gpu.scratch(bincount.scratch())?);
/// gpu.run(|rec| {
///     let (values, weights, sums) = (values.slice(), weights.slice(), sums.slice());
///     bincount.record_weighted(rec, values, weights, sums, None, Len::Host(4), scratch.slice())
/// })?;
/// assert_eq!(gpu.read(sums.slice())?, [1.0, 0.0, 0.75]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bincount<V, W = Counts> {
    method: Arc<Method>,
    clear: Clear,
    problem: Problem,
    /// Takes the count of ignored values when the caller does not.
    unwanted_count: Region,
    workspace: Workspace,
    types: PhantomData<fn(V, W)>,
}

/// Marks a [`Bincount`] without weights.
#[derive(Clone, Copy, Debug)]
pub enum Counts {}

#[derive(Debug)]
enum Method {
    /// Counts and integer weights, straight into the output.
    Atomic(Box<Pass>),
    OrderFree(Box<OrderFree>),
    InputOrder(Box<InputOrder>),
}

/// A checked description, in the kernels' terms. One binding holds all bins, and all elements.
#[derive(Clone, Copy, Debug)]
struct Problem {
    /// Both of one row.
    max_len: u32,
    bins: u32,
    rows: u32,
    /// As `rows.glsl` takes it: 0 where the caller gave the number of rows.
    row_len: u32,
    /// The most that the caller's length can be.
    capacity: u32,
    range: [f32; 3],
    values: u32,
    kind: u32,
    wide: bool,
    /// As the caller stores one; 0 without weights.
    weight_bytes: u64,
    storage: Storage,
    /// A value has as many weights as one of these two says, and the other is 1. A pass takes them
    /// as terms of their own, and the lengths and bins above then count those. Input order keeps
    /// them together, as columns.
    terms_each: u32,
    columns: u32,
    accumulate: bool,
}

/// The checked arguments of one run.
#[derive(Clone, Copy)]
struct Run {
    values: Bytes,
    weights: Bytes,
    output: Bytes,
    ignored: Bytes,
    clears_ignored: bool,
    row_stride: u32,
    /// Of the longest row.
    length: Length,
    /// The most values of all rows.
    elements: u32,
    given: GivenLen,
    scratch: Bytes,
    room: Room,
}

impl<V: Pod> Bincount<V> {
    /// Writes the bins of each row in turn to the start of `counts`, and the number of values that
    /// have no bin, over all rows, to the first element of `ignored`.
    pub fn record(
        &self,
        rec: &mut Recorder,
        values: Slice<V>,
        counts: Slice<u32>,
        ignored: Option<Slice<u32>>,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        self.run(rec, self.check(values, None::<Slice<u32>>, counts, ignored, len, scratch)?)
    }
}

impl<V: Pod, W: Weight> Bincount<V, W> {
    /// As [`Bincount::record`], with a weight for each value, or a [row](BincountBuilder::width) of
    /// them.
    #[expect(clippy::too_many_arguments)]
    pub fn record_weighted(
        &self,
        rec: &mut Recorder,
        values: Slice<V>,
        weights: Slice<W>,
        sums: Slice<W::Sum>,
        ignored: Option<Slice<u32>>,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        self.run(rec, self.check(values, Some(weights), sums, ignored, len, scratch)?)
    }
}

impl<V: Pod, W> Bincount<V, W> {
    /// The working memory that one run needs.
    pub fn scratch(&self) -> Scratch {
        self.workspace.scratch
    }

    /// The scratch for a length up to `len`; see [`Scratch`].
    pub fn scratch_for(&self, len: u64) -> Scratch {
        self.workspace.scratch_for(len)
    }

    /// The elements of the output: the bins of all rows, times the width.
    pub fn bins(&self) -> u64 {
        self.problem.outputs().into()
    }

    /// The cost for a host length, with the ignored values counted. Traffic to the bins counts as
    /// status, at four bytes for an atomic. It depends on the values, and is the most possible;
    /// values that crowd into a few bins take only a few atomics per tile.
    pub fn cost(&self, len: u64) -> Cost {
        let Problem { capacity, weight_bytes, accumulate, .. } = self.problem;
        let (len, elements) = self.problem.lens(len.min(capacity.into()) as u32);
        let (elements, sum_bytes) = (u64::from(elements), self.problem.sum_bytes());
        let clears = u32::from(!accumulate);
        let cleared = u64::from(clears) * self.bins() * sum_bytes;
        let mut cost = match &*self.method {
            _ if len == 0 => Cost { dispatches: clears, data_bytes: 0, status_bytes: cleared },
            Method::OrderFree(method) => method.cost(len, elements),
            Method::InputOrder(method) => method.cost(len, elements),
            Method::Atomic(pass) => Cost {
                dispatches: clears + 1,
                data_bytes: elements * (4 + weight_bytes),
                status_bytes: cleared + pass.most_atomic_bytes(len),
            },
        };
        cost.dispatches += clears;
        cost.status_bytes += 4 * u64::from(clears);
        cost
    }

    fn check<I: Pod, S: Pod>(
        &self,
        values: Slice<V>,
        weights: Option<Slice<I>>,
        output: Slice<S>,
        ignored: Option<Slice<u32>>,
        len: Len,
        scratch: Bytes,
    ) -> Result<Run> {
        // Rows of a given length are cut from one run of values.
        let Problem { rows, row_len, capacity, terms_each, columns, .. } = self.problem;
        let width = u64::from(terms_each * columns);
        let (rows, held) = (if row_len == 0 { rows.into() } else { 1 }, values.len());
        let weights_held = weights.map_or(held, |weights| weights.len() / width);
        ensure!(
            rows == 1 || (held.is_multiple_of(rows) && held == weights_held),
            InvalidArgument,
            "{held} values and {weights_held} weights do not each make {rows} rows of one length"
        );
        let (row, name) = (held / rows, if rows == 1 { "values" } else { "a row of values" });
        let held = [
            (name, row),
            (if width == 1 { "weights" } else { "weights, in rows," }, weights_held / rows),
        ];
        let (mut call, length) = self.workspace.call_with_length(scratch, len, capacity, &held)?;
        let used = (rows - 1) * row + u64::from(length.capacity);
        let values = call.reads("values", values, used)?;
        let weights = call.reads("weights", weights.unwrap_or_default(), used * width)?;
        let output = check_output(&mut call, output, self.problem.outputs())?;
        let wanted = check_ignored(&mut call, ignored)?;
        let (longest, elements) = self.problem.lens(length.capacity);
        Ok(Run {
            values,
            weights,
            output,
            ignored: wanted.unwrap_or(self.unwanted_count.of(call.scratch)),
            clears_ignored: wanted.is_some() && !self.problem.accumulate,
            // Rows too far apart for this cannot be bound, and the dispatch says so.
            row_stride: if row_len == 0 { (row as u32).wrapping_mul(terms_each) } else { row_len },
            length: Length { capacity: longest, ..length },
            elements,
            given: call.given(length),
            scratch: call.scratch,
            room: call.room,
        })
    }

    fn run(&self, rec: &mut Recorder, run: Run) -> Result<()> {
        let (is_empty, overwrites) = (run.length.capacity == 0, !self.problem.accumulate);
        rec.chain(c"vkprim bincount", |rec| {
            if run.clears_ignored {
                self.clear.record(rec, run.ignored)?;
            }
            if overwrites && (is_empty || matches!(*self.method, Method::Atomic(_))) {
                self.clear.record(rec, run.output)?;
            }
            match &*self.method {
                _ if is_empty => Ok(()),
                Method::OrderFree(method) => method.record(rec, &self.clear, run),
                Method::InputOrder(method) => method.record(rec, &self.clear, run),
                Method::Atomic(pass) => {
                    let grid = pass.prepare(rec, run)?;
                    if overwrites || run.length.on_device.is_some() {
                        run.setup_barrier(rec);
                    }
                    pass.record(rec, run, Totals { sums: run.output, ..Totals::default() }, grid)
                }
            }
        })
    }
}

impl Problem {
    /// For the caller's `len`: the length of the longest row, and of all rows together.
    fn lens(&self, len: u32) -> (u32, u32) {
        let len = len * self.terms_each;
        if self.row_len == 0 { (len, len * self.rows) } else { (len.min(self.row_len), len) }
    }

    fn all_bins(&self) -> u32 {
        self.bins * self.rows
    }

    fn outputs(&self) -> u32 {
        self.all_bins() * self.columns
    }

    /// The kernel, with halves in its binding of the weights if they are stored so.
    fn fit<A>(&self, shader: Shader<A>) -> Shader<A> {
        shader.in_halves(self.storage != Storage::Whole, "weights")
    }

    /// Of a weight in scratch, and of a bin of the output.
    fn sum_bytes(&self) -> u64 {
        if self.wide { 8 } else { 4 }
    }

    /// The traffic to a bin of the output when a float sum is written or added to it.
    fn output_bytes(&self) -> u64 {
        self.sum_bytes() * (1 + u64::from(self.accumulate))
    }
}

impl Run {
    /// The one barrier after all the clearing, and the grids for a device length.
    fn setup_barrier(&self, rec: &mut Recorder) {
        if self.length.on_device.is_some() { rec.indirect_barrier() } else { rec.compute_barrier() }
    }
}

fn check_output<S: Pod>(call: &mut Call, output: Slice<S>, bins: u32) -> Result<Bytes> {
    let held = output.len();
    ensure!(
        held >= bins.into(),
        InvalidArgument,
        "the output holds {held} elements but there are {bins} bins in all"
    );
    call.writes("the output", output, bins)
}

fn check_ignored(call: &mut Call, ignored: Option<Slice<u32>>) -> Result<Option<Bytes>> {
    ensure!(
        ignored.is_none_or(|slice| !slice.is_empty()),
        InvalidArgument,
        "ignored is empty; give it one element, or pass None"
    );
    ignored.map(|slice| call.writes("ignored", slice, 1u32)).transpose()
}
