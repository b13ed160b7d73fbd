//! Orders the axes of a transform, and routes the data between them.

use super::axis::Axis;
use super::chain::Route;
use super::overlap_add::{OverlapAdd, Synthesis};
use super::pass::{End, Format, Held, Side};
use super::planned::Plan;
use super::planner::Planner;
use super::target::Target;
use super::trig::Trig;
use super::view::{AXES, Extents, PART_AXIS, Place, View, with_extent};
use crate::device::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Domain {
    Complex,
    RealToComplex,
    ComplexToReal,
    RealToReal,
}

impl Domain {
    /// Whether the input and the output are real.
    pub fn real_sides(self) -> [bool; 2] {
        match self {
            Self::Complex => [false, false],
            Self::RealToComplex => [true, false],
            Self::ComplexToReal => [false, true],
            Self::RealToReal => [true, true],
        }
    }
}

/// A transform whose description has been checked.
#[derive(Clone, Debug)]
pub(crate) struct Transform {
    pub domain: Domain,
    /// The signal's extents.
    pub shape: Extents,
    /// The axes before this one are not part of the caller's shape.
    pub first_axis: usize,
    /// The axes with a Fourier transform. The last one is halved in a real transform.
    pub fourier_axes: Vec<usize>,
    /// The axes with a cosine or sine transform. There is at least one axis of either sort.
    pub trig_axes: Vec<(usize, Trig)>,
    pub inverse: bool,
    pub scale: f64,
    pub input: View,
    pub output: View,
    /// The input's and the output's.
    pub ends: [End; 2],
    /// In an inverse STFT, how the results are added into the output.
    pub synthesis: Option<Synthesis>,
    pub in_place: bool,
    pub max_batch: u64,
}

/// What is done to the whole array, from one place to the next.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    Fourier(usize),
    Trig(usize, Trig),
    /// Brings the two parts of each complex number together, for an operator that stores it.
    Join,
}

impl Transform {
    /// All that are transformed.
    pub fn axes(&self) -> impl Iterator<Item = usize> {
        self.fourier_axes.iter().copied().chain(self.trig_axes.iter().map(|&(axis, _)| axis))
    }

    /// The axis that the spectrum has half of.
    fn halved_axis(&self) -> Option<usize> {
        self.fourier_axes.last().copied().filter(|_| self.domain != Domain::Complex)
    }

    fn spectrum_shape(&self) -> Extents {
        let halve = |axis| with_extent(self.shape, axis, self.shape[axis] / 2 + 1);
        self.halved_axis().map_or(self.shape, halve)
    }

    /// Cosine and sine transforms run while the data is real, if it ever is, and the halved axis is
    /// next to them. A complex axis of length 1 needs no step.
    fn steps(&self) -> Vec<Step> {
        let is_needed = |&&axis: &&usize| self.shape[axis] > 1 || Some(axis) == self.halved_axis();
        let fourier = self.fourier_axes.iter().rev().filter(is_needed);
        let trig = self.trig_axes.iter().rev().map(|&(axis, trig)| Step::Trig(axis, trig));
        let mut steps = Vec::from_iter(trig.chain(fourier.map(|&axis| Step::Fourier(axis))));
        let stores_complex = self.domain == Domain::Complex && self.ends[1].held.is_operator();
        match steps.last() {
            None => steps.extend(self.fourier_axes.last().map(|&axis| Step::Fourier(axis))),
            Some(Step::Trig(..)) if stores_complex => steps.push(Step::Join),
            Some(_) if self.domain == Domain::ComplexToReal => steps.reverse(),
            Some(_) => {}
        }
        steps
    }

    pub fn plan(&self, target: &Target) -> Result<Plan> {
        target.relaxing(|target| {
            let mut planner = Planner::new(target, self.max_batch, self.first_axis);
            match &self.synthesis {
                Some(synthesis) => self.plan_frames(&mut planner, synthesis)?,
                None => self.plan_steps(&mut planner)?,
            }
            Ok(planner.plan)
        })
    }

    /// Transforms into scratch, and adds the frames from there.
    fn plan_frames(&self, planner: &mut Planner<'_>, synthesis: &Synthesis) -> Result<()> {
        let [_, is_real] = self.domain.real_sides();
        // The output's own distance is the hop, but these frames must not overlap.
        let model = View { distance: u64::MAX, ..self.output };
        let frames = match is_real {
            true => planner.real_scratch(&model, self.shape)?,
            false => planner.scratch(Place::Spare, &model, self.shape, self.shape)?,
        };
        let [input_end, output_end] = self.ends;
        Self { output: frames, ends: [input_end, End::default()], ..self.clone() }
            .plan_steps(planner)?;

        planner.plan.overlap_add = Some(OverlapAdd {
            synthesis: synthesis.clone(),
            axis: self.axes().next().unwrap_or(AXES - 1),
            extents: self.shape,
            parts: if is_real { 1 } else { 2 },
            frames,
            output: self.output,
            held: output_end.held,
        });
        Ok(())
    }

    fn plan_steps(&self, planner: &mut Planner<'_>) -> Result<()> {
        let steps = self.steps();
        let is_fourier = |step: &Step| matches!(step, Step::Fourier(_));
        let (first_fourier, last_fourier) =
            (steps.iter().position(is_fourier), steps.iter().rposition(is_fourier));

        let mut source = Side::new(self.input, 0).fused(self.ends[0]);
        for (index, &step) in steps.iter().enumerate() {
            let view = match steps.get(index + 1) {
                Some(&next) if self.takes_reals(next) => self.between_reals(planner)?,
                Some(_) => self.between_complex(planner)?,
                None => self.output,
            };
            let mut target = Side::new(view, 0);
            if index + 1 == steps.len() {
                (target.scale, target.fused) = (self.scale, self.ends[1]);
            }
            // An inverse Fourier transform is the forward one of the conjugate, conjugated.
            source.conjugated = self.inverse && Some(index) == first_fourier;
            target.conjugated = self.inverse && Some(index) == last_fourier;
            let passes = match step {
                Step::Fourier(axis) => planner.axis(&self.fourier(axis, source, target))?,
                Step::Trig(axis, trig) => planner.axis(&self.trig(axis, trig, source, target))?,
                Step::Join => {
                    // Each point of the last axis is a line of its own.
                    let job = self.fourier(AXES - 1, source, target);
                    let [source, target] =
                        [job.source, job.target].map(|side| side.steps([job.len, 1, 0]));
                    let factors = [job.len];
                    let link =
                        job.chain(&factors, Route::Scatter).link(1, [job.len, 1], source, target);
                    vec![planner.pass(&link)?]
                }
            };
            planner.plan.passes.extend(passes);
            source = Side::new(view, 0);
        }
        Ok(())
    }

    fn takes_reals(&self, step: Step) -> bool {
        match step {
            Step::Fourier(axis) => {
                self.domain == Domain::RealToComplex && Some(axis) == self.halved_axis()
            }
            Step::Trig(..) | Step::Join => self.domain != Domain::Complex,
        }
    }

    /// Where complex data lies between two steps. The input must stay as it is, and a real output is
    /// too small for the spectrum. An array of halves or of an operator's elements cannot hold it either.
    fn between_complex(&self, planner: &mut Planner<'_>) -> Result<View> {
        let (model, is_large_enough) = match self.domain {
            Domain::ComplexToReal => (self.input, self.in_place),
            _ => (self.output, true),
        };
        if is_large_enough && self.ends[1].held == Held::AsTheyAre {
            return Ok(model);
        }
        planner.scratch(Place::Work, &model, self.spectrum_shape(), self.spectrum_shape())
    }

    /// The same for real data.
    fn between_reals(&self, planner: &mut Planner<'_>) -> Result<View> {
        match (self.domain, self.halved_axis()) {
            (Domain::RealToComplex, Some(halved)) => {
                // A line of reals fits where its half spectrum will lie, if that has no gaps.
                let spectrum = self.between_complex(planner)?;
                match spectrum.strides[halved] {
                    1 => Ok(spectrum.in_reals(halved)),
                    _ => planner.real_scratch(&self.output, self.shape),
                }
            }
            _ if self.ends[1].held == Held::AsTheyAre => Ok(self.output),
            _ => planner.real_scratch(&self.output, self.shape),
        }
    }

    fn fourier(&self, axis: usize, source: Side, target: Side) -> Axis {
        let (len, spectrum) = (self.shape[axis], self.spectrum_shape());
        let complex = |side: Side| Side { end: spectrum[axis], ..side };
        let real = |side: Side| Side { end: len, conjugated: false, ..side.format(Format::Real) };
        let (extents, source, target) = match self.domain {
            _ if Some(axis) != self.halved_axis() => (spectrum, complex(source), complex(target)),
            Domain::RealToComplex => (self.shape, real(source), complex(target)),
            _ => (spectrum, complex(source), real(target)),
        };
        Axis { axis, len, extents, source, target }
    }

    fn trig(&self, axis: usize, trig: Trig, source: Side, target: Side) -> Axis {
        if self.domain != Domain::Complex {
            return Axis::of_trig(trig, axis, self.shape, source, target);
        }
        let in_parts = |side: Side| {
            // An operator's load gives both parts from one element.
            let whole = View { strides: with_extent(side.view.strides, PART_AXIS, 0), ..side.view };
            let is_whole = side.fused.held.is_operator();
            Side { view: if is_whole { whole } else { side.view.in_reals(PART_AXIS) }, ..side }
        };
        Axis::of_trig(
            trig,
            axis,
            with_extent(self.shape, PART_AXIS, 2),
            in_parts(source),
            in_parts(target),
        )
    }
}
