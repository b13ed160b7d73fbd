//! A built sort or grade without its types: checks the arguments, and hands over to an algorithm.

use super::comparison::{Enumeration, Quicksort};
use super::method::Method;
use super::problem::{Placement, Problem, Request, Shape};
use super::radix;
use super::run::{Run, Slices};
use crate::device::ensure;
use crate::{Algorithm, Bytes, Cost, Device, Extent, ProfileEntry, Recorder, Result, Scratch};

#[derive(Debug)]
pub(crate) struct Plan {
    problem: Problem,
    method: Box<dyn Method>,
}

impl Plan {
    pub fn new(device: &Device, request: Request) -> Result<Self> {
        let (asked, problem) = (request.algorithm, request.check(device)?);
        let algorithm = match (asked, problem.order.custom) {
            (Algorithm::Auto, Some(_)) => Algorithm::Quicksort,
            (Algorithm::Auto, None) => {
                device.tuned(&problem.main_class(), problem.max_len.into(), chosen)?
            }
            _ => asked,
        };
        ensure!(
            problem.order.custom.is_none() || algorithm == Algorithm::Quicksort,
            InvalidArgument,
            "a custom ordering sorts only by quicksort, not by {algorithm:?}"
        );
        let method: Box<dyn Method> = match algorithm {
            Algorithm::Quicksort => Box::new(Quicksort::new(device, &problem)?),
            Algorithm::Enumeration => {
                let why = "enumeration sort has no rows or segments; use radix sort or quicksort";
                ensure!(problem.shape == Shape::Whole, InvalidArgument, "{why}");
                Box::new(Enumeration::new(device, &problem)?)
            }
            Algorithm::Auto | Algorithm::Radix => radix::build(device, &problem)?,
        };
        Ok(Self { problem, method })
    }

    pub fn scratch(&self) -> Scratch {
        self.method.scratch()
    }

    pub fn cost(&self, len: u64) -> Cost {
        match len.min(self.problem.max_len.into()) as u32 {
            len if self.has_work(len) => self.method.cost(&self.problem, len),
            _ => Cost::default(),
        }
    }

    pub fn record(
        &self,
        rec: &mut Recorder,
        slices: Slices,
        extent: Extent,
        scratch: Bytes,
    ) -> Result<()> {
        let (name, label) = if self.problem.is_grade() {
            ("grade", c"vkprim grade")
        } else {
            ("sort", c"vkprim sort")
        };
        let run = Run::check(&self.problem, slices, extent, self.scratch().check(name, scratch)?)?;
        if !self.has_work(run.capacity.min(run.length.capacity)) {
            return Ok(());
        }
        rec.chain(label, |rec| self.method.record(rec, &self.problem, run))
    }

    fn has_work(&self, len: u32) -> bool {
        len > 0
            && (self.problem.placement != Placement::InPlace || !self.problem.order.bits.is_empty())
    }
}

fn chosen(entry: Option<&ProfileEntry>) -> Result<Algorithm> {
    let Some(entry) = entry else { return Ok(Algorithm::Radix) };
    entry.allow_only(&radix::PARAMETERS)?;
    match entry.get::<String>("algorithm")?.as_deref() {
        None | Some("radix") => Ok(Algorithm::Radix),
        Some("quicksort") => Ok(Algorithm::Quicksort),
        Some("enumeration") => Ok(Algorithm::Enumeration),
        Some(_) => Err(entry.illegal("algorithm must be radix, quicksort or enumeration")),
    }
}
