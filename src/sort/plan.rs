//! A built sort or grade without its types: checks the arguments, and hands over to an algorithm.

use std::sync::Arc;

use super::linked::Methods;
use super::method::Method;
use super::problem::{Algorithm, Placement, Problem, Request};
use super::radix::PARAMETERS;
use super::run::{Run, Slices};
use crate::device::{Bytes, Device, Error, ProfileEntry, Result, ensure};
use crate::record::{Cost, Extent, Recorder, ScratchLayout};
use crate::tile::{Shape, Workspace};

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub problem: Problem,
    method: Arc<dyn Method>,
    pub workspace: Workspace,
}

impl Plan {
    pub fn new(device: &Device, request: Request, methods: Methods) -> Result<Self> {
        device.or_addressed(&|device| Self::build(device, request.clone(), methods))
    }

    fn build(device: &Device, request: Request, methods: Methods) -> Result<Self> {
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
        let build = match algorithm {
            Algorithm::Quicksort => methods.quicksort,
            Algorithm::Enumeration => {
                let why = "enumeration sort has no rows or segments; use radix sort or quicksort";
                ensure!(problem.shape == Shape::Whole, InvalidArgument, "{why}");
                methods.enumeration
            }
            Algorithm::Auto | Algorithm::Radix => methods.radix,
        };
        let build =
            build.ok_or_else(|| Error::Unsupported(format!("{algorithm:?} is not linked")))?;
        let mut layout = ScratchLayout::new(device);
        let method = build(device, &mut layout, &problem)?;
        let name = if problem.is_grade() { "grade" } else { "sort" };
        let workspace = Workspace::new(name, layout, problem.shape, problem.max_len)?;
        Ok(Self { problem, method: method.into(), workspace })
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
        let label = if self.problem.is_grade() { c"vkprim grade" } else { c"vkprim sort" };
        let run = Run::check(&self.problem, slices, extent, (&self.workspace, scratch))?;
        if !self.has_work(run.extent.capacity.min(run.extent.len)) {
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
    entry.allow_only(&PARAMETERS)?;
    match entry.get::<String>("algorithm")?.as_deref() {
        None | Some("radix") => Ok(Algorithm::Radix),
        Some("quicksort") => Ok(Algorithm::Quicksort),
        Some("enumeration") => Ok(Algorithm::Enumeration),
        Some(_) => Err(entry.illegal("algorithm must be radix, quicksort or enumeration")),
    }
}
