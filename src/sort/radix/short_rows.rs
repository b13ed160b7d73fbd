//! Short rows, or a short input as one row: all passes in shared memory, in one dispatch.

use super::classes::{ShortClass, ShortSegments};
use super::cost;
use super::route::Step;
use crate::device::{Device, Result};
use crate::record::{Cost, Grid, Recorder, ScratchLayout, check_workgroups};
use crate::sort::method::Method;
use crate::sort::prepare::{Prepare, Work};
use crate::sort::problem::Problem;
use crate::sort::run::Run;
use crate::sort::tiling::Tiling;

#[derive(Debug)]
pub(super) struct ShortRows {
    class: ShortClass,
    /// Writes the grid for a device length, where that can be more than one workgroup.
    prepare: Option<Prepare>,
}

impl ShortRows {
    pub fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        problem: &Problem,
        class: ShortClass,
    ) -> Result<Self> {
        let workgroups = problem.max_segments().div_ceil(class.segments_per_workgroup());
        check_workgroups(device.limits(), workgroups.into())?;
        let prepare =
            (workgroups > 1).then(|| Prepare::new(device, layout, problem, |_| 0)).transpose()?;
        Ok(Self { class, prepare })
    }
}

impl Method for ShortRows {
    fn cost(&self, problem: &Problem, len: u32) -> Cost {
        cost::direct(problem, len)
    }

    fn record(&self, rec: &mut Recorder, problem: &Problem, run: Run) -> Result<()> {
        let per_workgroup = problem.row_len() * self.class.segments_per_workgroup();
        let grid = match self.prepare.as_ref().filter(|_| run.extent.on_device) {
            Some(prepare) => prepare.record(rec, &run, Work::per_workgroup(per_workgroup))?.tiles,
            None => Grid::Linear(run.extent.capacity.div_ceil(per_workgroup)),
        };
        let rows = ShortSegments::rows(&run, Tiling::fixed(problem.row_len()));
        self.class.record(rec, problem, &Step::direct(problem, &run), rows, grid)
    }
}
