//! Short inputs in two dispatches. The first sorts each tile in shared memory. In the second, each
//! key adds up its rank in every other tile, and goes straight to its place.

use super::classes::{ShortClass, ShortSegments};
use super::cost;
use super::route::{Ends, Spare, Step};
use super::tuning::Short;
use crate::device::{Device, Result};
use crate::record::{Cost, Grid, Kernel, Recorder};
use crate::sort::kernels::constants::rank_merge::SEARCHES;
use crate::sort::kernels::rank_merge;
use crate::sort::method::Method;
use crate::sort::problem::Problem;
use crate::sort::radix_kernels::RadixKernels;
use crate::sort::run::Run;
use crate::sort::tiling::Tiling;
use crate::tile::SMALL_WORKGROUP;

#[derive(Debug)]
pub(super) struct RankMerge {
    pub up_to: u32,
    pub tiling: Tiling,
    tile_sort: ShortClass,
    /// `None` where all the keys fit one tile.
    merge: Option<Kernel<rank_merge::Args>>,
    /// Holds the sorted tiles.
    spare: Spare,
}

impl RankMerge {
    pub fn new(
        device: &Device,
        problem: &Problem,
        kernels: &RadixKernels,
        Short { up_to, shape, tiling }: Short,
        spare: Spare,
    ) -> Result<Self> {
        let build_merge = || {
            let spec = rank_merge::Spec { workgroup: SMALL_WORKGROUP };
            problem.order.kernel(device, kernels.rank_merge.shader(device, spec)?)
        };
        Ok(Self {
            up_to,
            tiling,
            tile_sort: ShortClass::one_workgroup(device, problem, kernels, shape)?,
            merge: (problem.max_len > tiling.full_len).then(build_merge).transpose()?,
            spare,
        })
    }

    /// The first dispatch, with a workgroup for each tile. It writes only scratch.
    pub fn sort_tiles(
        &self,
        rec: &mut Recorder,
        problem: &Problem,
        run: &Run,
        grid: Grid,
    ) -> Result<()> {
        // Each tile is sorted as a row, but a grade's indices count from the start of the input.
        let problem = &Problem { absolute: true, ..problem.clone() };
        let ends = Ends { is_first: true, is_last: false };
        let step = Step::new(problem, run.from, self.spare.of(run), ends);
        self.tile_sort.record(rec, problem, &step, ShortSegments::rows(run, self.tiling), grid)
    }

    /// The second dispatch, with an invocation for each key. It needs a barrier after the first.
    pub fn merge_tiles(
        &self,
        rec: &mut Recorder,
        problem: &Problem,
        run: &Run,
        grid: Grid,
    ) -> Result<()> {
        let Some(kernel) = &self.merge else { return Ok(()) };
        let ends = Ends { is_first: false, is_last: true };
        let step = Step::new(problem, self.spare.of(run), run.to, ends);
        let args = &rank_merge::Args {
            order: step.order.words(),
            data: step.data(),
            searched_keys: step.from.keys,
            extent: run.extent,
            full_tile_len: self.tiling.full_len,
            half_tiles_up_to: self.tiling.half_tiles_up_to,
        };
        rec.dispatch(kernel, args, grid)
    }

    /// Whether a sort of longer inputs can leave its short device lengths to this.
    pub fn has_merge(&self) -> bool {
        self.merge.is_some()
    }
}

impl Method for RankMerge {
    /// The steps of the searches count as status: they stay in the caches.
    fn cost(&self, problem: &Problem, len: u32) -> Cost {
        if len <= self.tiling.full_len {
            return cost::direct(problem, len);
        }
        let steps_of_a_search = self.tiling.tile_len(len).ilog2() + 1;
        let searches = (self.tiling.tiles(len) - 1).next_multiple_of(SEARCHES);
        let steps = u64::from(searches) * u64::from(steps_of_a_search);
        let through_scratch = 2 * (problem.key_bytes() + problem.value_bytes());
        let merge = Cost {
            dispatches: 1,
            data_bytes: u64::from(len) * through_scratch,
            status_bytes: u64::from(len) * steps * problem.key_bytes(),
        };
        cost::direct(problem, len).then(merge)
    }

    /// The grids are for the capacity. It is small, so with a device length the few workgroups that
    /// return at once cost less than a dispatch to write grids.
    fn record(&self, rec: &mut Recorder, problem: &Problem, run: Run) -> Result<()> {
        let capacity = run.extent.capacity;
        if capacity <= self.tiling.full_len {
            let one_row = ShortSegments::rows(&run, Tiling::fixed(self.tiling.full_len));
            let step = Step::direct(problem, &run);
            return self.tile_sort.record(rec, problem, &step, one_row, Grid::Linear(1));
        }
        let tiles = match run.extent.on_device {
            true => self.tiling.most_tiles(capacity),
            false => self.tiling.tiles(capacity),
        };
        self.sort_tiles(rec, problem, &run, Grid::Linear(tiles))?;
        rec.compute_barrier();
        self.merge_tiles(rec, problem, &run, Grid::Linear(capacity.div_ceil(SMALL_WORKGROUP)))
    }
}
