//! Marks the first element of each segment, for the tree.

use super::kernels::constants::marks::{COVERED_END_AT, COVERED_WORDS};
use super::kernels::scan_marks;
use crate::record::{Growing, Length, ScratchLayout, check_workgroups, with_len};
use crate::tile::{Call, Tiler};
use crate::{Bytes, Cost, Device, Grid, Kernel, Recorder, Result};

const WORKGROUP: u32 = 128;

#[derive(Debug)]
pub(super) struct Marks {
    kernel: Kernel<scan_marks::Args>,
    /// Of the segments.
    tiler: Tiler,
    pub region: Growing,
    pub max_segments: u32,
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
            tiler: Tiler::new(device, layout, max_segments, WORKGROUP, 1, 0)?,
            region: layout.growing("the segments' marks", max_len, bytes)?,
            max_segments,
        })
    }

    /// Clearing the marks, setting one for each segment, and reading them once.
    pub fn cost(&self, len: u32) -> Cost {
        let accesses = 2 * words(len) + 2 * self.max_segments;
        Cost { dispatches: 2, data_bytes: 0, status_bytes: 4 * u64::from(accesses) }
    }

    /// Records its dispatches and a barrier, and gives the length that the segments cover.
    pub fn record(
        &self,
        rec: &mut Recorder,
        call: &Call,
        (count, offsets): (Length, Bytes),
        capacity: u32,
    ) -> Result<Length> {
        let (given, covered) = (call.given(count), self.region.of(call.room));
        let args = |clears| *with_len!(given, scan_marks { offsets, covered, capacity, clears });
        rec.dispatch(&self.kernel, &args(1), Grid::Linear(words(capacity).div_ceil(WORKGROUP)))?;
        let per_segment = self.tiler.begin_after(rec, call, count)?;
        rec.dispatch(&self.kernel, &args(0), per_segment)?;
        rec.compute_barrier();
        let end = covered.cast::<u32>().slice(COVERED_END_AT..)?.truncate(1);
        Ok(Length { capacity, on_device: Some(end.bytes()) })
    }
}
