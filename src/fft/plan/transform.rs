//! Orders the axes of a transform, and routes the data between them.

use super::axis::Axis;
use super::pass::{End, Format, Held, Side};
use super::planned::Plan;
use super::planner::Planner;
use super::target::Target;
use super::view::{Extents, Place, View, with_extent};
use crate::device::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Domain {
    Complex,
    RealToComplex,
    ComplexToReal,
}

/// A transform whose description has been checked.
#[derive(Clone, Debug)]
pub(crate) struct Transform {
    pub domain: Domain,
    /// The signal's extents.
    pub shape: Extents,
    /// The axes before this one are not part of the caller's shape.
    pub first_axis: usize,
    /// Never empty. The last one is halved in a real transform.
    pub axes: Vec<usize>,
    pub inverse: bool,
    pub scale: f64,
    pub input: View,
    pub output: View,
    /// The input's and the output's.
    pub ends: [End; 2],
    pub in_place: bool,
    pub max_batch: u64,
}

impl Transform {
    /// The spectrum's extents.
    pub fn spectrum_shape(&self) -> Extents {
        match (self.domain, self.axes.last()) {
            (Domain::Complex, _) | (_, None) => self.shape,
            (_, Some(&axis)) => with_extent(self.shape, axis, self.shape[axis] / 2 + 1),
        }
    }

    /// The axes in the order of their passes. A real axis is next to the real data; a complex axis
    /// of length 1 needs no pass.
    fn order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = self.axes.iter().rev().copied().collect();
        let first = order[0];
        order.retain(|&axis| {
            self.shape[axis] > 1 || (axis == first && self.domain != Domain::Complex)
        });
        if order.is_empty() {
            order.push(first);
        }
        if self.domain == Domain::ComplexToReal {
            order.reverse();
        }
        order
    }

    pub fn plan(&self, target: &Target) -> Result<Plan> {
        target.relaxing(|target| self.plan_as_tuned(target))
    }

    fn plan_as_tuned(&self, target: &Target) -> Result<Plan> {
        let mut planner = Planner::new(target, self.max_batch, self.first_axis);
        let (order, spectrum) = (self.order(), self.spectrum_shape());
        let [first_end, last_end] = self.ends;
        // The input must stay as it is, and a real output is too small for the spectrum. An array
        // of halves or of an operator's elements cannot hold it either.
        let (model, holds_spectrum) = match self.domain {
            Domain::ComplexToReal => (self.input, self.in_place),
            _ => (self.output, true),
        };
        let between = match order.len() == 1 || (holds_spectrum && last_end.held == Held::AsTheyAre)
        {
            true => model,
            false => planner.scratch(Place::Work, &model, spectrum, spectrum)?,
        };
        for (index, &axis) in order.iter().enumerate() {
            let len = self.shape[axis];
            let side = Side::new(between, spectrum[axis]);
            let mut job = Axis { axis, len, extents: spectrum, source: side, target: side };
            if index == 0 {
                job.source = Side { view: self.input, conjugated: self.inverse, ..side };
                if self.domain == Domain::RealToComplex {
                    job.source = Side::new(self.input, len).format(Format::Real);
                    job.extents = self.shape;
                }
                job.source.fused = first_end;
            }
            if index + 1 == order.len() {
                job.target = match self.domain {
                    Domain::ComplexToReal => Side::new(self.output, len).format(Format::Real),
                    _ => Side { view: self.output, conjugated: self.inverse, ..side },
                };
                (job.target.scale, job.target.fused) = (self.scale, last_end);
            }
            let passes = planner.axis(&job)?;
            planner.plan.passes.extend(passes);
        }
        Ok(planner.plan)
    }
}
