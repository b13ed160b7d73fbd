//! The dispatch that starts a chain: it settles the length, writes grids and clears counters.

use super::kernels::constants::prepare::{GRIDS, HISTOGRAM, RANK_MERGE, SHORT_TILES, TILES};
use super::kernels::constants::state::STATE_WORDS;
use super::kernels::prepare;
use super::problem::Problem;
use super::run::Run;
use super::tiling::Tiling;
use crate::device::{Bytes, Device, Result};
use crate::record::{Grid, Growing, Kernel, Recorder, ScratchLayout};
use crate::tile::{Grids, SMALL_WORKGROUP};

#[derive(Debug)]
pub(super) struct Prepare {
    pub state: Growing,
    grids: Grids,
    kernel: Kernel<prepare::Args>,
}

/// What to prepare for.
#[derive(Clone, Copy, Default)]
pub(super) struct Work {
    /// The part of the length that each workgroup takes.
    pub tiling: Tiling,
    /// The most workgroups of the histogram, which takes full tiles.
    pub histogram_workgroups: u32,
    /// The counts that each tile leaves to be scanned.
    pub radix: u32,
    /// The digit offsets to clear.
    pub digit_offset_words: u32,
    /// The grids to clear, which a first pass writes for the later ones.
    pub pass_grids: Option<Bytes>,
    /// A device length up to this is merged by ranks, from tiles of `short_tiling`.
    pub short_up_to: u32,
    pub short_tiling: Tiling,
}

impl Work {
    /// Just one grid, whose workgroups each take this much of the length.
    pub fn per_workgroup(len: u32) -> Self {
        Self { tiling: Tiling::fixed(len), ..Self::default() }
    }
}

/// The grids for a length. Those of the strategy that it does not take are empty.
#[derive(Clone, Copy)]
pub(super) struct Prepared {
    pub tiles: Grid,
    pub histogram: Grid,
    pub short_tiles: Grid,
    pub rank_merge: Grid,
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
            grids: Grids::new(device, layout, GRIDS.into())?,
            kernel: Kernel::build(device, prepare::shader(device, prepare::Variant {}, spec)?)?,
        })
    }

    /// Records the dispatch and its barrier. A host length must be past `work.short_up_to`.
    pub fn record(&self, rec: &mut Recorder, run: &Run, work: Work) -> Result<Prepared> {
        let (grids, max_workgroups) = self.grids.args(run.scratch);
        let args = &prepare::Args {
            extent: run.extent,
            state: self.state.of(run.scratch),
            grids,
            max_workgroups,
            tiling: work.tiling.words(),
            short_tiling: work.short_tiling.words(),
            short_up_to: work.short_up_to,
            merge_workgroup: SMALL_WORKGROUP,
            histogram_workgroups: work.histogram_workgroups,
            radix: work.radix,
            digit_offset_words: work.digit_offset_words,
            pass_grids: work.pass_grids.unwrap_or(run.written_placeholder),
            pass_grid_words: work.pass_grids.map_or(0, |grids| (grids.len() / 4) as u32),
        };
        rec.dispatch(&self.kernel, args, Grid::Linear(1))?;
        if run.extent.on_device {
            rec.indirect_barrier();
            let written = |grid: u32| self.grids.at(run.scratch, grid as usize);
            return Ok(Prepared {
                tiles: written(TILES)?,
                histogram: written(HISTOGRAM)?,
                short_tiles: written(SHORT_TILES)?,
                rank_merge: written(RANK_MERGE)?,
            });
        }
        rec.compute_barrier();
        let len = run.extent.len;
        let full_tiles = len.div_ceil(work.tiling.full_len);
        Ok(Prepared {
            tiles: Grid::Linear(work.tiling.tiles(len)),
            histogram: Grid::Linear(full_tiles.min(work.histogram_workgroups)),
            short_tiles: Grid::Linear(0),
            rank_merge: Grid::Linear(0),
        })
    }
}
