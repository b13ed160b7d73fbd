//! Grids that a kernel writes for later dispatches, with `grids.glsl`.

use crate::device::{Bytes, Device, Result};
use crate::record::{CarvedScratch, Grid, Region, ScratchLayout};

/// The words of a `VkDispatchIndirectCommand`.
const GRID_WORDS: u64 = 3;

/// Some grids in an operation's scratch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grids {
    region: Region,
    max_workgroups: u32,
}

impl Grids {
    pub fn new(device: &Device, layout: &mut ScratchLayout, count: u64) -> Result<Self> {
        let region = layout.region("the grids", 4 * GRID_WORDS * count)?;
        Ok(Self { region, max_workgroups: device.limits().max_workgroups })
    }

    /// The arguments `grids` and `max_workgroups` of the kernel that writes them.
    pub fn args(&self, scratch: CarvedScratch) -> (Bytes, u32) {
        (self.region.of(scratch), self.max_workgroups)
    }

    /// Grid number `index`. It is ready after an indirect barrier.
    pub fn at(&self, scratch: impl Into<Bytes>, index: usize) -> Result<Grid> {
        Ok(Grid::Indirect(self.region.of(scratch).cast().slice(GRID_WORDS * index as u64..)?))
    }
}
