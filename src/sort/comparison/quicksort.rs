//! Quicksort by one workgroup for each short segment, and merge sort of the long ones.

use super::items::{ItemSpace, item_spec};
use super::merge_sort::{MergeSort, SortKernels};
use super::tuning::Tuning;
use crate::device::{Device, Result};
use crate::record::{Cost, Kernel, Recorder, ScratchLayout, check_workgroups};
use crate::sort::kernels::quicksort;
use crate::sort::method::Method;
use crate::sort::prepare::{Prepare, Work};
use crate::sort::problem::Problem;
use crate::sort::run::Run;

#[derive(Debug)]
pub(crate) struct Quicksort {
    prepare: Prepare,
    /// Rows take one of these two, and segments by offsets can take both.
    short: Option<(ItemSpace, Kernel<quicksort::Args>)>,
    long: Option<MergeSort>,
}

impl Quicksort {
    pub fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        problem: &Problem,
        (kernel, merging): (quicksort::Linked, SortKernels),
    ) -> Result<Self> {
        check_workgroups(device.limits(), problem.max_segments().into())?;
        let tuning = Tuning::of(device, problem, problem.longest)?;
        let has_long = problem.longest > tuning.longest;
        let mut short = None;
        if !has_long || problem.shape.has_offsets() {
            let items = ItemSpace::new(
                device,
                problem,
                tuning,
                problem.longest.min(tuning.longest),
                layout,
            )?;
            let shader = kernel.shader(device, item_spec!(quicksort, items, problem))?;
            short = Some((items, problem.order.kernel(device, shader.in_place())?));
        }
        let skipped = if short.is_some() { tuning.longest } else { 0 };
        let long = has_long
            .then(|| MergeSort::new(device, layout, problem, skipped, merging))
            .transpose()?;
        Ok(Self { prepare: Prepare::new(device, layout, problem, |_| 0)?, short, long })
    }

    /// The merge sort, if it can have any of `len` keys.
    fn merging(&self, len: u32) -> Option<&MergeSort> {
        let skipped = self.short.as_ref().map_or(0, |(items, _)| items.tuning.longest);
        self.long.as_ref().filter(|_| len > skipped)
    }
}

impl Method for Quicksort {
    fn cost(&self, problem: &Problem, len: u32) -> Cost {
        let dispatches = Cost::bookkeeping(1 + u32::from(self.short.is_some()));
        dispatches.then(match (self.merging(len), &self.short) {
            (Some(merging), _) => merging.cost(problem, len),
            (None, short) => {
                let bytes = short
                    .iter()
                    .flat_map(|(items, _)| items.bytes_moved(problem, problem.longest.min(len)));
                Cost { data_bytes: u64::from(len) * bytes.sum::<u64>(), ..Cost::default() }
            }
        })
    }

    fn record(&self, rec: &mut Recorder, problem: &Problem, run: Run) -> Result<()> {
        let work = Work::per_workgroup(problem.row_len());
        let per_segment = self.prepare.record(rec, &run, work)?.tiles;
        let state = self.prepare.state.of(run.scratch);
        if let Some((items, kernel)) = &self.short {
            let (order, extent, longest) =
                (problem.order.words(), run.extent, items.tuning.longest);
            let (items, [first_side, second_side, spare]) = items.bind(problem, &run, [state; 2]);
            let args =
                quicksort::Args { order, extent, items, first_side, second_side, spare, longest };
            rec.dispatch(kernel, &args, per_segment)?;
        }
        let Some(merging) = self.merging(run.extent.capacity) else { return Ok(()) };
        if self.short.is_some() {
            rec.compute_barrier();
        }
        merging.record(rec, problem, &run, state)
    }
}
