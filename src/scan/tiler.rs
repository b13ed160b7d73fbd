//! Grids of one workgroup per tile, for a length that the host or the device knows.

use super::kernels::prepare_tiles;
use crate::record::{
    GivenLen, Length, Region, ScratchLayout, check_loops, check_workgroups, with_len,
};
use crate::{Bytes, Device, Grid, Kernel, Recorder, Result};

/// Gives a grid with a workgroup for each tile of each row, and at least one per row.
#[derive(Clone, Debug)]
pub(crate) struct Tiler {
    prepare: Kernel<prepare_tiles::Args>,
    pub tile: u32,
    rows: u32,
    max_workgroups: u32,
    grid: Region,
    /// Look-back's entries, and the words in each.
    status: Region,
    status_words: u32,
    unused: Region,
    spare: Region,
}

impl Tiler {
    pub fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        max_len: u32,
        tile: u32,
        rows: u32,
        status_words: u32,
    ) -> Result<Self> {
        let limits = device.limits();
        let tiles = u64::from(max_len.div_ceil(tile).max(1));
        check_workgroups(limits, tiles * u64::from(rows))?;
        let workgroup = limits.max_invocations.min(if status_words > 0 { 512 } else { 32 });
        let words = (tiles + 1) * u64::from(status_words);
        check_loops(device, words / u64::from(workgroup))?;
        let spec = prepare_tiles::Spec { workgroup };
        let shader = prepare_tiles::shader(device, Default::default(), spec)?;
        Ok(Self {
            prepare: Kernel::build(device, shader)?,
            tile,
            rows,
            max_workgroups: limits.max_workgroups,
            grid: layout.region("the grid", 12)?,
            status: layout.region("the tiles' status", 4 * words)?,
            status_words,
            unused: layout.region("a stand-in", 4)?,
            spare: layout.region("a stand-in", 4)?,
        })
    }

    /// The tiles of one row.
    pub fn tiles(&self, len: u64) -> u64 {
        len.div_ceil(self.tile.into()).max(1)
    }

    pub fn status(&self, scratch: Bytes) -> Bytes {
        self.status.of(scratch)
    }

    /// Stands in for a binding that is only read, and that is empty or not needed.
    pub fn unused(&self, scratch: Bytes) -> Bytes {
        self.unused.of(scratch)
    }

    /// The same for one that is written.
    pub fn spare(&self, scratch: Bytes) -> Bytes {
        self.spare.of(scratch)
    }

    pub fn given(&self, length: Length, scratch: Bytes) -> GivenLen {
        length.given(self.unused.of(scratch))
    }

    /// Records whatever the grid needs, with its barrier.
    pub fn begin(&self, rec: &mut Recorder, length: Length, scratch: Bytes) -> Result<Grid> {
        // One tile needs no grid from the device, and the indirect barrier is the costly kind.
        let on_device = length.on_device.filter(|_| length.capacity > self.tile);
        let length = Length { on_device, ..length };
        let grid = self.prepare(rec, length, scratch)?;
        if length.on_device.is_some() {
            rec.indirect_barrier();
        } else if self.status_words > 0 {
            rec.compute_barrier();
        }
        Ok(grid)
    }

    /// As [`Tiler::begin`], for a caller that has the barrier serve other dispatches too.
    pub fn prepare(&self, rec: &mut Recorder, length: Length, scratch: Bytes) -> Result<Grid> {
        let Self { tile, rows, max_workgroups, status_words, .. } = *self;
        let (given, grid, status) =
            (self.given(length, scratch), self.grid.of(scratch), self.status(scratch));
        if length.on_device.is_some() || status_words > 0 {
            let args = with_len!(
                given,
                prepare_tiles { grid, status, tile, rows, max_workgroups, status_words }
            );
            rec.dispatch(&self.prepare, args, Grid::Linear(1))?;
        }
        Ok(match length.on_device {
            Some(_) => Grid::Indirect(grid.cast()),
            None => Grid::Linear(self.tiles(length.capacity.into()) as u32 * rows),
        })
    }
}
