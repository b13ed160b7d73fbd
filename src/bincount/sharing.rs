//! How many tiles each workgroup of a pass takes. It follows the length, not the capacity.

use super::kernels::{Sharing, bincount_pass_grid};
use super::problem::{Problem, Run};
use crate::device::{Device, Result};
use crate::record::{Grid, Kernel, Recorder, ScratchLayout};
use crate::tile::Grids;

impl Sharing {
    /// The tiles that a workgroup takes, where each of `rows` has this many.
    pub fn tiles_each(self, tiles: u32, rows: u32) -> u32 {
        (tiles * rows / self.groups).clamp(self.least_each, self.most_each)
    }

    pub fn workgroups(self, tiles: u32, rows: u32) -> u32 {
        tiles.div_ceil(self.tiles_each(tiles, rows)) * rows
    }

    /// No input of up to this many tiles takes more.
    pub fn most_workgroups(self, tiles: u32, rows: u32) -> u64 {
        let taking = |each: u32| u64::from(tiles.div_ceil(each)) * u64::from(rows);
        // Rounding a share down leaves fewer than twice the workgroups that were aimed for.
        let aimed = 2 * u64::from(self.groups) + u64::from(rows);
        aimed.clamp(taking(self.most_each), taking(self.least_each))
    }
}

/// The grid of a pass, for a host or a device length.
#[derive(Clone, Debug)]
pub(super) struct SharingGrid {
    kernel: Kernel<bincount_pass_grid::Args>,
    grid: Grids,
    sharing: Sharing,
    tile: u32,
    /// Workgroups for each row, besides those that share its tiles.
    extra: u32,
    problem: Problem,
}

impl SharingGrid {
    pub fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        problem: Problem,
        sharing: Sharing,
        tile: u32,
        extra: u32,
    ) -> Result<Self> {
        let spec = bincount_pass_grid::Spec { width: problem.terms_each };
        let shader = bincount_pass_grid::shader(device, Default::default(), spec)?;
        let (kernel, grid) = (Kernel::build(device, shader)?, Grids::new(device, layout, 1)?);
        Ok(Self { kernel, grid, sharing, tile, extra, problem })
    }

    pub fn workgroups(&self, len: u32) -> u32 {
        let rows = self.problem.rows;
        self.sharing.workgroups(len.div_ceil(self.tile), rows) + self.extra * rows
    }

    /// Gives the grid. That of a device length is ready after the setup barrier.
    pub fn prepare(&self, rec: &mut Recorder, run: Run) -> Result<Grid> {
        if !run.extent.on_device {
            return Ok(Grid::Linear(self.workgroups(run.longest_row)));
        }
        let (&Self { sharing, tile, extra, .. }, Run { binning, extent, .. }) = (self, run);
        let (grids, max_workgroups) = self.grid.args(run.scratch);
        let args = &bincount_pass_grid::Args {
            binning,
            extent,
            sharing,
            grids,
            tile,
            extra,
            max_workgroups,
        };
        rec.dispatch(&self.kernel, args, Grid::Linear(1))?;
        self.grid.at(run.scratch, 0)
    }
}
