//! Marks the first element of each segment, for the tree.

use super::kernels::constants::marks::{COVERED_END_AT, COVERED_WORDS};
use super::kernels::scan_marks;
use crate::device::{Bytes, Device, Result};
use crate::record::{
    CarvedScratch, Cost, Grid, Growing, Kernel, Recorder, ScratchLayout, check_workgroups,
};
use crate::tile::{CheckedExtent, Tiler};

const WORKGROUP: u32 = 128;

#[derive(Debug)]
pub(super) struct Marks {
    kernel: Kernel<scan_marks::Args>,
    /// Of the segments.
    tiler: Tiler,
    region: Growing,
    max_segments: u32,
}

fn words(len: u32) -> u32 {
    len.div_ceil(u32::BITS)
}

impl Marks {
    pub fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        max_len: u32,
        max_segments: u32,
    ) -> Result<Self> {
        check_workgroups(device.limits(), words(max_len).div_ceil(WORKGROUP).into())?;
        let spec = scan_marks::Spec { workgroup: WORKGROUP };
        let bytes = |len| 4 * (COVERED_WORDS + u64::from(words(len as u32)));
        Ok(Self {
            kernel: Kernel::build(device, scan_marks::shader(device, Default::default(), spec)?)?,
            tiler: Tiler::new(device, layout, max_segments, WORKGROUP)?,
            region: layout.growing("the segments' marks", max_len, bytes)?,
            max_segments,
        })
    }

    /// Clearing the marks, setting one for each segment, and reading them once.
    pub fn cost(&self, len: u32) -> Cost {
        let accesses = 2 * words(len) + 2 * self.max_segments;
        Cost { dispatches: 2, data_bytes: 0, status_bytes: 4 * u64::from(accesses) }
    }

    /// Records its dispatches and a barrier. Gives the elements that the segments cover, and the
    /// marks.
    pub fn record(
        &self,
        rec: &mut Recorder,
        scratch: CarvedScratch,
        extent: CheckedExtent,
    ) -> Result<(CheckedExtent, Bytes)> {
        let covered = self.region.of(scratch);
        let args = |clears| scan_marks::Args { extent, covered, clears };
        let per_word = Grid::Linear(words(extent.capacity).div_ceil(WORKGROUP));
        rec.dispatch(&self.kernel, &args(1), per_word)?;
        let per_segment = self.tiler.begin_after(rec, scratch, extent)?;
        rec.dispatch(&self.kernel, &args(0), per_segment)?;
        rec.compute_barrier();
        let end = covered.cast().slice(COVERED_END_AT..)?;
        Ok((CheckedExtent::of_counter(end, extent.capacity)?, covered))
    }
}
