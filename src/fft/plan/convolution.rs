//! Plans a linear convolution: forward along the inner axes, there and back along the outermost,
//! and back along the inner ones.
//!
//! An axis is padded only as its pass loads it and cropped as its pass stores it, so no pass ever
//! runs over a line of zeros, or over a line that is not wanted.

use super::axis::Axis;
use super::chain::{Chain, Route, kept_rows};
use super::pass::{End, Format, Pass, Side};
use super::planned::Plan;
use super::planner::{Planner, too_long};
use super::split::{Split, Splitter};
use super::target::Target;
use super::view::{Extents, Place, View, with_extent};
use crate::device::Result;

/// A convolution whose description has been checked.
#[derive(Clone, Debug)]
pub(crate) struct Convolve {
    pub real: bool,
    pub shape: Extents,
    pub kernel_shape: Extents,
    /// The part of the full convolution that is kept.
    pub first: Extents,
    pub output_shape: Extents,
    /// The axes before this one are not part of the caller's shape.
    pub first_axis: usize,
    pub input: View,
    pub kernel: View,
    pub output: View,
    /// The input's, the kernel's and the output's.
    pub ends: [End; 3],
    pub max_batch: u64,
}

/// The padded problem.
struct Padded {
    lens: Extents,
    /// The extents of the spectrum between the inner axes' passes.
    extents: Extents,
    /// The outermost axis and its split.
    turn: usize,
    split: Split,
    /// The other axes, innermost first.
    inner: Vec<usize>,
}

impl Convolve {
    pub fn plan(&self, target: &Target) -> Result<Plan> {
        target.relaxing(|target| self.plan_as_tuned(target))
    }

    fn plan_as_tuned(&self, target: &Target) -> Result<Plan> {
        let padded = self.pad(target)?;
        let (turn, factors) = (padded.turn, &padded.split.factors);
        let halved = self.real && padded.inner.is_empty();
        let format = if self.real { Format::Real } else { Format::Complex };
        let [input_end, kernel_end, output_end] = self.ends;
        let mut planner = Planner::new(target, 1, turn);

        let kept = kept_rows(factors, halved) * factors.iter().skip(1).product::<u64>();
        let extents = with_extent(padded.extents, turn, kept);
        let dense = View { place: Place::Spectrum, strides: [3, 2, 1], distance: u64::MAX };
        let (spectrum, spectrum_len) = dense.compact(Place::Spectrum, extents, extents, 1);
        planner.check_binding("kernel spectrum", spectrum_len)?;
        planner.plan.spectrum_len = spectrum_len;

        let kernel = Side::new(self.kernel, 0).format(format).fused(kernel_end);
        let (mut passes, job) =
            padded.forward(&mut planner, kernel, self.kernel_shape, spectrum)?;
        // The scale is that of the way back.
        let scale = 1.0 / padded.lens.iter().map(|&len| len as f64).product::<f64>();
        let job = Axis { target: Side { scale, ..Side::new(spectrum, kept) }, ..job };
        passes.extend(planner.chain(&Chain { halved, ..job.chain(factors, Route::Scrambled) })?);
        passes.iter_mut().for_each(Pass::load_every_twiddle);
        planner.plan.preparation = passes;

        planner.items = self.max_batch;
        let mut extents =
            with_extent(self.shape, turn, self.shape[turn].max(self.output_shape[turn]));
        for &axis in &padded.inner {
            extents[axis] = padded.extents[axis];
        }
        let work = match padded.inner.is_empty() {
            true => self.output,
            false => planner.scratch(Place::Work, &self.input, self.shape, extents)?,
        };
        let input = Side::new(self.input, 0).format(format).fused(input_end);
        let (mut passes, job) = padded.forward(&mut planner, input, self.shape, work)?;

        // From the turn on the data is conjugated, so that the way back is a forward transform too.
        let output = Side {
            conjugated: !self.real,
            ..Side::new(self.output, 0).format(format).fused(output_end)
        };
        let cropped = |axis: usize, last: bool| {
            let side = if last { output } else { Side::new(work, 0) };
            Side {
                first: self.first[axis],
                end: self.first[axis] + self.output_shape[axis],
                ..side
            }
        };
        let job = Axis { target: cropped(turn, padded.inner.is_empty()), ..job };
        passes.extend(
            planner.chain(&Chain { halved, ..job.chain(factors, Route::RoundTrip(spectrum)) })?,
        );

        let mut extents = with_extent(job.extents, turn, self.output_shape[turn]);
        for (index, &axis) in padded.inner.iter().enumerate().rev() {
            let (source, target) = (Side::new(work, extents[axis]), cropped(axis, index == 0));
            passes.extend(planner.axis(&Axis {
                axis,
                len: padded.lens[axis],
                extents,
                source,
                target,
            })?);
            extents[axis] = self.output_shape[axis];
        }
        planner.plan.passes = passes;
        Ok(planner.plan)
    }

    fn pad(&self, target: &Target) -> Result<Padded> {
        let turn = self.first_axis;
        let inner: Vec<usize> = (turn + 1..3).rev().collect();
        // What wraps round may land only on results that are dropped.
        let least = |axis: usize| {
            let (len, kernel, first) =
                (self.shape[axis], self.kernel_shape[axis], self.first[axis]);
            (len + kernel - 1 - first).max(first + self.output_shape[axis]).max(len).max(kernel)
        };
        let pad = |axis: usize, least: u64| {
            let mut splitter =
                Splitter::new(target, self.input.strided(axis, self.shape), axis == turn);
            splitter.padded(least, |_| true).ok_or_else(|| too_long(least))
        };
        let split = pad(turn, least(turn))?;
        let mut lens = with_extent([1; 3], turn, split.len());
        let mut extents = lens;
        for (index, &axis) in inner.iter().enumerate() {
            if self.real && index == 0 {
                let half = pad(axis, least(axis).div_ceil(2))?;
                lens[axis] =
                    if half.on_chip() { 2 * half.len() } else { pad(axis, least(axis))?.len() };
                extents[axis] = lens[axis] / 2 + 1;
            } else {
                lens[axis] = pad(axis, least(axis))?.len();
                extents[axis] = lens[axis];
            }
        }
        Ok(Padded { lens, extents, turn, split, inner })
    }
}

impl Padded {
    /// Transforms the inner axes into `work`. Also returns the outermost axis, less its target.
    fn forward(
        &self,
        planner: &mut Planner<'_>,
        mut source: Side,
        mut extents: Extents,
        work: View,
    ) -> Result<(Vec<Pass>, Axis)> {
        let job = |axis: usize, source: Side, extents: Extents| Axis {
            axis,
            len: self.lens[axis],
            extents,
            source: Side { end: extents[axis], ..source },
            target: Side::new(work, self.extents[axis]),
        };
        let mut passes = Vec::new();
        for &axis in &self.inner {
            passes.extend(planner.axis(&job(axis, source, extents))?);
            extents[axis] = self.extents[axis];
            source = Side::new(work, 0);
        }
        Ok((passes, job(self.turn, source, extents)))
    }
}
