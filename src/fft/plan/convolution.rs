//! Plans a linear convolution: forward along the inner axes, there and back along one axis, which is
//! the turn, and back along the inner ones. An axis on which the kernel has one point needs no pass.
//!
//! An axis is padded only as its pass loads it and cropped as its pass stores it, so no pass ever
//! runs over a line of zeros, or over a line that is not wanted.

use super::axis::Axis;
use super::blocks::Blocks;
use super::chain::{Chain, Route, kept_rows};
use super::pass::{End, Format, Pass, Side};
use super::planned::Plan;
use super::planner::{Planner, too_long};
use super::split::{Split, Splitter};
use super::target::Target;
use super::view::{AXES, Extents, Place, View, with_extent};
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
    /// The lengths of the transforms, and 1 on the axes that have none.
    lens: Extents,
    /// The extents of the kernel's spectrum between the inner axes' passes.
    extents: Extents,
    turn: Turn,
    /// The other axes that are transformed, innermost first.
    inner: Vec<usize>,
}

struct Turn {
    axis: usize,
    /// Of the whole axis, or of one of its blocks.
    split: Split,
    blocks: Option<Blocks>,
}

impl Convolve {
    pub fn plan(&self, target: &Target) -> Result<Plan> {
        target.relaxing(|target| self.plan_as_tuned(target))
    }

    fn plan_as_tuned(&self, target: &Target) -> Result<Plan> {
        let padded = self.pad(target)?;
        let mut planner = Planner::new(target, 1, self.first_axis);
        let spectrum = self.plan_spectrum(&mut planner, &padded)?;
        planner.items = self.max_batch;
        planner.plan.passes = self.plan_passes(&mut planner, &padded, spectrum)?;
        Ok(planner.plan)
    }

    /// The side for one of the caller's arrays, less its length.
    fn side(&self, view: View, end: End) -> Side {
        Side::new(view, 0).format(if self.real { Format::Real } else { Format::Complex }).fused(end)
    }

    /// Whether the turn is of a real signal, so that a long one computes half of its rows.
    fn is_halved(&self, padded: &Padded) -> bool {
        self.real && padded.inner.is_empty()
    }

    /// Adds the passes that prepare a kernel. Returns its spectrum, as the turn reads it.
    fn plan_spectrum(&self, planner: &mut Planner<'_>, padded: &Padded) -> Result<View> {
        let (factors, halved) = (&padded.turn.split.factors, self.is_halved(padded));
        let kept = kept_rows(factors, halved) * factors.iter().skip(1).product::<u64>();
        let extents = with_extent(padded.extents, padded.turn.axis, kept);
        let falling = std::array::from_fn(|axis| (AXES - axis) as u64);
        let c_order = View { place: Place::Spectrum, strides: falling, distance: u64::MAX };
        let (spectrum, spectrum_len) = c_order.compact(Place::Spectrum, extents, extents, 1);
        planner.check_binding("kernel spectrum", spectrum_len)?;
        planner.plan.spectrum_len = spectrum_len;

        let kernel = self.side(self.kernel, self.ends[1]);
        let (mut passes, job) = padded.forward(planner, kernel, self.kernel_shape, spectrum)?;
        // The scale is that of the way back.
        let scale = 1.0 / padded.lens.iter().map(|&len| len as f64).product::<f64>();
        let job = Axis { target: Side { scale, ..Side::new(spectrum, kept) }, ..job };
        passes.extend(planner.chain(&Chain { halved, ..job.chain(factors, Route::Scrambled) })?);
        passes.iter_mut().for_each(Pass::load_every_twiddle);
        planner.plan.preparation = passes;

        // Lines that differ only on an axis with no transform share their spectrum.
        let stride = |axis: usize| if extents[axis] > 1 { spectrum.strides[axis] } else { 0 };
        Ok(View { strides: std::array::from_fn(stride), ..spectrum })
    }

    fn plan_passes(
        &self,
        planner: &mut Planner<'_>,
        padded: &Padded,
        spectrum: View,
    ) -> Result<Vec<Pass>> {
        let (Padded { turn, inner, .. }, [input_end, _, output_end]) = (padded, self.ends);

        // STEP 1: find where the inner axes' spectrum lies before the turn, and after it. Blocks read
        // their neighbours' points, so they cannot work in place.
        let mut scratch = |place, turn_len| {
            let mut extents = with_extent(self.shape, turn.axis, turn_len);
            inner.iter().for_each(|&axis| extents[axis] = padded.extents[axis]);
            planner.scratch(place, &self.input, self.shape, extents)
        };
        let (inputs, outputs) = (self.shape[turn.axis], self.output_shape[turn.axis]);
        let [before, after] = match &turn.blocks {
            _ if inner.is_empty() => [self.output; 2],
            Some(_) => [scratch(Place::Work, inputs)?, scratch(Place::Spare, outputs)?],
            None => [scratch(Place::Work, inputs.max(outputs))?; 2],
        };

        // STEP 2: go forward along the inner axes.
        let input = self.side(self.input, input_end);
        let (mut passes, job) = padded.forward(planner, input, self.shape, before)?;

        // STEP 3: turn. From there on the data is conjugated, so that the way back is a forward
        // transform too. That changes no real part, but blocks of reals also use the imaginary ones.
        let conjugated = !self.real || (turn.blocks.is_some() && inner.is_empty());
        let output = Side { conjugated, ..self.side(self.output, output_end) };
        let cropped = |axis: usize, last: bool| Side {
            first: self.first[axis],
            end: self.first[axis] + self.output_shape[axis],
            ..if last { output } else { Side::new(after, 0) }
        };
        let job = Axis { target: cropped(turn.axis, inner.is_empty()), ..job };
        if let Some(blocks) = &turn.blocks {
            passes.push(planner.pass(&blocks.link(&job, spectrum))?);
        } else {
            let whole = job.chain(&turn.split.factors, Route::RoundTrip(spectrum));
            passes.extend(planner.chain(&Chain { halved: self.is_halved(padded), ..whole })?);
        }

        // STEP 4: go back along the inner axes.
        let mut extents = with_extent(job.extents, turn.axis, outputs);
        for (index, &axis) in inner.iter().enumerate().rev() {
            let (source, target) = (Side::new(after, extents[axis]), cropped(axis, index == 0));
            let len = padded.lens[axis];
            passes.extend(planner.axis(&Axis { axis, len, extents, source, target })?);
            extents[axis] = self.output_shape[axis];
        }
        Ok(passes)
    }

    /// The least length of a circular convolution along `axis`. What wraps round may land only on
    /// results that are dropped.
    fn least_len(&self, axis: usize) -> u64 {
        let (len, kernel, first) = (self.shape[axis], self.kernel_shape[axis], self.first[axis]);
        (len + kernel - 1 - first).max(first + self.output_shape[axis]).max(len).max(kernel)
    }

    fn split(&self, target: &Target, axis: usize, least: u64, is_turn: bool) -> Result<Split> {
        let mut splitter = Splitter::new(target, self.input.strided(axis, self.shape), is_turn);
        splitter.padded(least, |_| true).ok_or_else(|| too_long(least))
    }

    /// Turns on the longest of the `axes` if blocks make that cheaper, and otherwise on the outermost.
    fn turn(&self, target: &Target, axes: &[usize]) -> Result<Turn> {
        let whole = |axis| self.split(target, axis, self.least_len(axis), true);
        let (outermost, is_alone) = (axes[0], axes.len() == 1);
        let longest =
            axes.iter().copied().max_by_key(|&axis| self.shape[axis]).unwrap_or(outermost);

        // Beside other axes, blocks take more scratch, which only saving a pass repays.
        let may_save = is_alone || self.least_len(longest) > target.longest_line();
        let (strided, real) = (self.input.strided(longest, self.shape), self.real && is_alone);
        let (taps, outputs) = (self.kernel_shape[longest], self.output_shape[longest]);
        let blocks = may_save.then(|| Blocks::cheapest(target, strided, real, taps, outputs));
        let mut rival = None;
        if let Some(blocks) = blocks.flatten() {
            rival = whole(longest).ok();
            // A long real axis computes half of its rows.
            let share = |split: &Split| if real && !split.on_chip() { 0.5 } else { 1.0 };
            if rival.as_ref().is_none_or(|split| blocks.cost() < share(split) * split.total_cost())
            {
                return Ok(Turn {
                    axis: longest,
                    split: blocks.split.clone(),
                    blocks: Some(blocks),
                });
            }
        }
        let split = rival.filter(|_| longest == outermost).map_or_else(|| whole(outermost), Ok)?;
        Ok(Turn { axis: outermost, split, blocks: None })
    }

    fn pad(&self, target: &Target) -> Result<Padded> {
        let mut axes = Vec::from_iter((0..AXES).filter(|&axis| self.kernel_shape[axis] > 1));
        if axes.is_empty() {
            axes.push(AXES - 1);
        }
        let turn = self.turn(target, &axes)?;
        let inner = Vec::from_iter(axes.into_iter().rev().filter(|&axis| axis != turn.axis));

        let mut lens = with_extent([1; AXES], turn.axis, turn.split.len());
        let mut extents = lens;
        for (index, &axis) in inner.iter().enumerate() {
            let (least, pad) =
                (self.least_len(axis), |least| self.split(target, axis, least, false));
            if self.real && index == 0 {
                let half = pad(least.div_ceil(2))?;
                lens[axis] = if half.on_chip() { 2 * half.len() } else { pad(least)?.len() };
                extents[axis] = lens[axis] / 2 + 1;
            } else {
                lens[axis] = pad(least)?.len();
                extents[axis] = lens[axis];
            }
        }
        Ok(Padded { lens, extents, turn, inner })
    }
}

impl Padded {
    /// Transforms the inner axes into `work`. Also returns the turn, less its target.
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
        Ok((passes, job(self.turn.axis, source, extents)))
    }
}
