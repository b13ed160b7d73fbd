//! Zeroing, by a kernel since a fill command needs a costlier barrier.

use super::kernels::bincount_clear;
use crate::device::{Bytes, Device, Result};
use crate::record::{Grid, Kernel, Recorder, check_workgroups};

const WORKGROUP: u32 = 128;
const ROWS: u32 = 8;

#[derive(Clone, Debug)]
pub(super) struct Clear(Kernel<bincount_clear::Args>);

impl Clear {
    pub fn new(device: &Device, most_bytes: u64) -> Result<Self> {
        check_workgroups(device.limits(), most_bytes.div_ceil((4 * WORKGROUP * ROWS).into()))?;
        let spec = bincount_clear::Spec { workgroup: WORKGROUP, rows: ROWS };
        Ok(Self(Kernel::build(device, bincount_clear::shader(device, Default::default(), spec)?)?))
    }

    pub fn record(&self, rec: &mut Recorder, target: Bytes) -> Result<()> {
        let words = (target.len() / 4) as u32;
        let grid = Grid::Linear(words.div_ceil(WORKGROUP * ROWS));
        rec.dispatch(&self.0, &bincount_clear::Args { target, words }, grid)
    }
}
