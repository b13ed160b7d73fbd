//! The dispatch that starts a chain: it settles the length, writes grids and clears counters.

use super::kernels::prepare;
use crate::record::{Length, Region, ScratchLayout, with_len};
use crate::{Bytes, Device, Grid, Kernel, Recorder, Result};

/// The workgroup of the kernels that only keep the books. Every device has this many invocations.
pub(super) const SMALL_WORKGROUP: u32 = 128;
/// Places in `state.glsl`, in words.
pub(super) const COUNTS_LEN_AT: u64 = 1;
pub(super) const CLASS_COUNTS_AT: u64 = 10;
pub(super) const STATE_WORDS: u64 = 32;

#[derive(Debug)]
pub(super) struct Prepare {
    pub state: Region,
    pub grids: Region,
    /// Never touched. It stands in for bindings that a run does not use.
    pub unused: Region,
    kernel: Kernel<prepare::Args>,
    max_workgroups: u32,
}

/// What to prepare for.
#[derive(Clone, Copy, Default)]
pub(super) struct Work {
    /// The part of the length that each workgroup of the first grid takes.
    pub per_workgroup: u32,
    /// The second grid is the first, cut to this.
    pub histogram_workgroups: u32,
    /// The counts that each of those workgroups leaves to be scanned.
    pub radix: u32,
    /// The digit offsets to clear.
    pub offsets: u32,
}

impl Prepare {
    pub fn new(device: &Device, layout: &mut ScratchLayout, digit_offsets: u64) -> Result<Self> {
        let spec = prepare::Spec { workgroup: SMALL_WORKGROUP };
        Ok(Self {
            state: layout.region("the sort's digit offsets", 4 * (STATE_WORDS + digit_offsets))?,
            grids: layout.region("the sort's grids", 32)?,
            unused: layout.region("", 32)?,
            kernel: Kernel::build(device, prepare::shader(device, prepare::Variant {}, spec)?)?,
            max_workgroups: device.limits().max_workgroups,
        })
    }

    /// Records the dispatch and its barrier, and gives the two grids.
    pub fn record(
        &self,
        rec: &mut Recorder,
        length: Length,
        work: Work,
        scratch: Bytes,
    ) -> Result<[Grid; 2]> {
        let grids = self.grids.of(scratch);
        let args = with_len!(
            length.given(self.unused.of(scratch)),
            prepare {
                sort_len: self.state.of(scratch),
                grids,
                tile: work.per_workgroup,
                radix: work.radix,
                offsets: work.offsets,
                histogram_workgroups: work.histogram_workgroups,
                max_workgroups: self.max_workgroups,
            }
        );
        rec.dispatch(&self.kernel, args, Grid::Linear(1))?;
        if length.on_device.is_some() {
            rec.indirect_barrier();
            return Ok([grid_at(grids, 0)?, grid_at(grids, 1)?]);
        }
        rec.compute_barrier();
        let workgroups = length.capacity.div_ceil(work.per_workgroup);
        Ok([workgroups, workgroups.min(work.histogram_workgroups)].map(Grid::Linear))
    }
}

/// Kernels write grids as `uvec4`s.
pub(super) fn grid_at(grids: Bytes, index: usize) -> Result<Grid> {
    Ok(Grid::Indirect(grids.cast().slice(4 * index as u64..)?))
}
