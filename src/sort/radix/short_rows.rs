//! Short rows, or a short input as one row: all passes in shared memory, in one dispatch.

use super::classes::{ShortClass, ShortSegments};
use super::{Move, cost};
use crate::record::{ScratchLayout, check_workgroups};
use crate::sort::method::Method;
use crate::sort::prepare::{Prepare, Work};
use crate::sort::problem::Problem;
use crate::sort::run::Run;
use crate::{Cost, Device, Grid, Recorder, Result, Scratch};

#[derive(Debug)]
pub(super) struct ShortRows {
    class: ShortClass,
    /// Writes the grid for a device length, where that can be more than one workgroup.
    prepare: Option<Prepare>,
    /// Its first bytes stand in for the bindings that a run does not use, and are never touched.
    scratch: Scratch,
}

/// Holds a key or an entry of a list.
const UNUSED_BYTES: u64 = 16;

impl ShortRows {
    pub fn new(device: &Device, problem: &Problem, class: ShortClass) -> Result<Self> {
        let workgroups = problem.max_segments().div_ceil(class.segments_per_workgroup());
        check_workgroups(device.limits(), workgroups.into())?;
        let mut layout = ScratchLayout::new(device);
        layout.region("", UNUSED_BYTES)?;
        let prepare = (workgroups > 1).then(|| Prepare::new(device, &mut layout, 0)).transpose()?;
        Ok(Self { class, prepare, scratch: layout.finish() })
    }
}

impl Method for ShortRows {
    fn scratch(&self) -> Scratch {
        self.scratch
    }

    fn cost(&self, problem: &Problem, len: u32) -> Cost {
        cost::direct(problem, len)
    }

    fn record(&self, rec: &mut Recorder, problem: &Problem, run: Run) -> Result<()> {
        let unused = run.scratch.truncate(UNUSED_BYTES);
        let per_workgroup = problem.row_len() * self.class.segments_per_workgroup();
        let grid = match self.prepare.as_ref().filter(|_| run.length.on_device.is_some()) {
            Some(prepare) => {
                let work = Work { per_workgroup, ..Work::default() };
                prepare.record(rec, run.length, work, run.scratch)?[0]
            }
            None => Grid::Linear(run.capacity.div_ceil(per_workgroup)),
        };
        let rows = ShortSegments { list: unused, count: run.length.given(unused) };
        self.class.record(rec, problem, &Move::direct(problem, &run, unused), rows, grid)
    }
}
