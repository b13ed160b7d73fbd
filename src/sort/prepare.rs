//! The dispatch that starts a chain: it settles the length, writes grids and clears counters.

use super::kernels::constants::state::STATE_WORDS;
use super::kernels::prepare;
use super::problem::Problem;
use super::run::Run;
use crate::record::{Growing, ScratchLayout, with_len};
use crate::tile::Grids;
use crate::{Device, Grid, Kernel, Recorder, Result};

/// The workgroup of the kernels that only keep the books. Every device has this many invocations.
pub(super) const SMALL_WORKGROUP: u32 = 128;

#[derive(Debug)]
pub(super) struct Prepare {
    pub state: Growing,
    grids: Grids,
    kernel: Kernel<prepare::Args>,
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
    /// `digit_offsets` gives their number for a number of keys.
    pub fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        problem: &Problem,
        digit_offsets: impl Fn(u64) -> u64 + Send + Sync + 'static,
    ) -> Result<Self> {
        let state_bytes = move |len| 4 * (STATE_WORDS + digit_offsets(len));
        let spec = prepare::Spec { workgroup: SMALL_WORKGROUP };
        Ok(Self {
            state: layout.growing("the sort's digit offsets", problem.max_len, state_bytes)?,
            grids: Grids::new(device, layout, 2)?,
            kernel: Kernel::build(device, prepare::shader(device, prepare::Variant {}, spec)?)?,
        })
    }

    /// Records the dispatch and its barrier, and gives the two grids.
    pub fn record(&self, rec: &mut Recorder, run: &Run, work: Work) -> Result<[Grid; 2]> {
        let (grids, max_workgroups) = self.grids.args(run.scratch);
        let Work { per_workgroup: tile, histogram_workgroups, radix, offsets } = work;
        let state = self.state.of(run.room);
        let args = with_len!(
            run.given,
            prepare { state, grids, tile, radix, offsets, histogram_workgroups, max_workgroups }
        );
        rec.dispatch(&self.kernel, args, Grid::Linear(1))?;
        if run.length.on_device.is_some() {
            rec.indirect_barrier();
            return Ok([self.grids.at(run.scratch, 0)?, self.grids.at(run.scratch, 1)?]);
        }
        rec.compute_barrier();
        let workgroups = run.length.capacity.div_ceil(tile);
        Ok([workgroups, workgroups.min(histogram_workgroups)].map(Grid::Linear))
    }
}
