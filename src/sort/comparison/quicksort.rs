//! Quicksort by one workgroup per segment.

use super::Items;
use crate::record::{ScratchLayout, check_workgroups};
use crate::sort::kernels::quicksort;
use crate::sort::method::Method;
use crate::sort::prepare::{Prepare, Work};
use crate::sort::problem::Problem;
use crate::sort::run::Run;
use crate::tile::CustomKernels;
use crate::{Cost, Device, Kernel, Recorder, Result};

#[derive(Debug)]
pub(in crate::sort) struct Quicksort {
    items: Items,
    prepare: Prepare,
    kernel: Kernel<quicksort::Args>,
}

impl Quicksort {
    pub fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        problem: &Problem,
        kernel: quicksort::Linked,
    ) -> Result<Self> {
        check_workgroups(device.limits(), problem.max_segments().into())?;
        let items = Items::new(device, problem, problem.longest(), layout)?;
        let custom = problem.order.custom;
        let shader = kernel.shader(device, item_spec!(quicksort, items, problem))?;
        Ok(Self {
            kernel: Kernel::build(
                device,
                CustomKernels::replace(custom, device, shader)?.in_place(),
            )?,
            prepare: Prepare::new(device, layout, problem, |_| 0)?,
            items,
        })
    }
}

impl Method for Quicksort {
    fn cost(&self, problem: &Problem, len: u32) -> Cost {
        let [ends, sorting] = self.items.bytes_moved(problem, problem.longest().min(len));
        Cost { dispatches: 2, data_bytes: u64::from(len) * (ends + sorting), status_bytes: 0 }
    }

    fn record(&self, rec: &mut Recorder, problem: &Problem, run: Run) -> Result<()> {
        let work = Work { per_workgroup: problem.row_len().max(1), ..Work::default() };
        let [per_segment, _] = self.prepare.record(rec, &run, work)?;
        let state = self.prepare.state.of(run.room);
        rec.dispatch(
            &self.kernel,
            &item_args!(quicksort, self.items, problem, run, state, 0),
            per_segment,
        )
    }
}
