//! The top-k of segments: a grade of each, of which the first k are then taken.

use super::kernels::top_k_take;
use crate::device::{Device, Result};
use crate::record::{Cost, Extent, Growing, Recorder, ScratchLayout};
use crate::sort::{Plan as SortPlan, Run, Slices};
use crate::tile::{CheckedExtent, SMALL_WORKGROUP, Turns, check_max_len};

#[derive(Debug)]
pub(super) struct OfSegments {
    grade: SortPlan,
    order: Growing,
    grade_scratch: Growing,
    take: Turns<top_k_take::Args>,
    k: u32,
}

impl OfSegments {
    pub fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        grade: SortPlan,
        k: u64,
        take: top_k_take::Linked,
    ) -> Result<Self> {
        let (problem, inner) = (&grade.problem, grade.workspace.clone());
        let (max_len, max_segments) = (problem.max_len, problem.max_segments());
        let results = k.saturating_mul(max_segments.max(1).into());
        check_max_len(device, "top-k's results", Some(results), problem.key_bytes())?;
        let (k, workgroup) = (k as u32, SMALL_WORKGROUP);
        let segments_each = (workgroup / k.max(1)).max(1);
        let spec = top_k_take::Spec { workgroup, k: k.max(1), segments_each };
        let shader = || problem.order.fitted(device, take.shader(device, spec)?);
        Ok(Self {
            take: Turns::new(device, (max_segments, segments_each), k.div_ceil(workgroup), shader)?,
            order: layout.growing("the segments' grades", max_len, |len| 4 * len)?,
            grade_scratch: layout.nested_growing(max_len, move |len| inner.scratch_for(len))?,
            grade,
            k,
        })
    }

    /// An estimate, for as many segments as it was built for.
    pub fn cost(&self, len: u32, [key_bytes, index_bytes]: [u64; 2]) -> Cost {
        let results = u64::from(self.k) * u64::from(self.grade.problem.max_segments());
        let data_bytes = 2 * results * (key_bytes + index_bytes);
        self.grade.cost(len.into()).then(Cost { data_bytes, ..Cost::bookkeeping(1) })
    }

    pub fn record(
        &self,
        rec: &mut Recorder,
        run: &Run,
        segments: Extent,
        writes_keys: bool,
    ) -> Result<()> {
        let (problem, order) = (&self.grade.problem, self.order.of(run.scratch));
        if run.extent.capacity > 0 {
            let slices = Slices::of_grade(run.from.keys, order);
            self.grade.record(rec, slices, segments, self.grade_scratch.of(run.scratch))?;
            rec.compute_barrier();
        }
        let extent = CheckedExtent { row_len: problem.longest.max(1), ..run.extent };
        let args = top_k_take::Args {
            extent,
            source_keys: run.from.keys,
            order,
            target_keys: run.to.keys,
            target_indices: run.to.values,
            writes_keys: writes_keys.into(),
        };
        self.take.dispatch(rec, &args, extent)
    }
}
