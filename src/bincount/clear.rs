//! Zeroing, by a kernel since a fill command needs a costlier barrier.

use super::kernels::bincount_clear;
use crate::device::{Bytes, Device, Result};
use crate::record::{Grid, Kernel, Recorder, check_workgroups};
use crate::tile::Call;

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

    /// Clears up to five `targets`. The barrier is the caller's.
    pub fn record(
        &self,
        rec: &mut Recorder,
        call: &mut Call,
        targets: impl IntoIterator<Item = Bytes>,
    ) -> Result<()> {
        let mut targets = targets.into_iter();
        let targets = std::array::from_fn(|_| targets.next());
        let words = targets.map(|target| target.map_or(0, |target| (target.len() / 4) as u32));
        let [first, second, third, fourth, fifth] =
            targets.map(|target| target.unwrap_or_else(|| call.written_placeholder()));
        let workgroups = words.into_iter().max().unwrap_or(0).div_ceil(WORKGROUP * ROWS);
        if workgroups > 0 {
            let args = bincount_clear::Args { first, second, third, fourth, fifth, words };
            rec.dispatch(&self.0, &args, Grid::Linear(workgroups))?;
        }
        Ok(())
    }
}
