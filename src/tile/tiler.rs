//! Grids of one workgroup per tile, for a length that the host or the device knows.

use super::extent::CheckedExtent;
use super::grids::Grids;
use super::kernels::constants::prepare::MOST_GRIDS;
use super::kernels::prepare_tiles;
use crate::device::{Bytes, Device, Result};
use crate::record::{
    CarvedScratch, Grid, Growing, Kernel, Recorder, ScratchLayout, check_loops, check_workgroups,
};

/// The workgroup of kernels that only keep the books. Every device has this many invocations.
pub(crate) const SMALL_WORKGROUP: u32 = 128;

/// The invocations of the one workgroup that prepares: many where it has look-back's status to
/// clear.
const CLEARING: u32 = 512;
const NOT_CLEARING: u32 = 32;

/// A grid with a workgroup for each `tile` of the length times `times`, and at least one.
#[derive(Clone, Copy)]
pub(crate) struct GridRule {
    pub times: u32,
    pub tile: u32,
}

/// The kernel that writes grids by such rules, and the scratch that holds them.
#[derive(Clone, Debug)]
pub(crate) struct GridWriter {
    kernel: Kernel<prepare_tiles::Args>,
    pub grids: Grids,
}

impl GridWriter {
    pub fn new(device: &Device, layout: &mut ScratchLayout, grids: u64) -> Result<Self> {
        Self::with_workgroup(device, layout, grids, NOT_CLEARING)
    }

    fn with_workgroup(
        device: &Device,
        layout: &mut ScratchLayout,
        grids: u64,
        workgroup: u32,
    ) -> Result<Self> {
        let spec = prepare_tiles::Spec { workgroup };
        let shader = prepare_tiles::shader(device, Default::default(), spec)?;
        let kernel = Kernel::shared(device, shader)?;
        Ok(Self { kernel, grids: Grids::new(device, layout, grids)? })
    }

    /// Writes a grid for each rule, and clears `status_words` for each workgroup of the first. The
    /// barrier after it is the caller's.
    pub fn record(
        &self,
        rec: &mut Recorder,
        scratch: CarvedScratch,
        extent: CheckedExtent,
        mut rules: impl ExactSizeIterator<Item = GridRule>,
        (status, status_words): (Bytes, u32),
    ) -> Result<()> {
        let ((grids, max_workgroups), count) = (self.grids.args(scratch), rules.len() as u32);
        for first_grid in (0..count).step_by(MOST_GRIDS as usize) {
            if first_grid > 0 {
                // They write different words, but of one binding.
                rec.compute_barrier();
            }
            let rules = std::array::from_fn(|_| rules.next());
            let args = prepare_tiles::Args {
                extent,
                times: rules.map(|rule| rule.map_or(0, |rule| rule.times)),
                tile: rules.map(|rule| rule.map_or(1, |rule| rule.tile)),
                grids,
                first_grid,
                grid_count: MOST_GRIDS.min(count - first_grid),
                max_workgroups,
                status,
                status_words,
            };
            rec.dispatch(&self.kernel, &args, Grid::Linear(1))?;
        }
        Ok(())
    }
}

/// Gives a grid with a workgroup for each tile of an extent's length, and at least one.
#[derive(Clone, Debug)]
pub(crate) struct Tiler {
    writer: GridWriter,
    pub tile: u32,
    max_len: u32,
    /// Look-back's entries, and the words in each.
    pub status: Growing,
    status_words: u32,
}

impl Tiler {
    pub fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        max_len: u32,
        tile: u32,
    ) -> Result<Self> {
        Self::with_status(device, layout, max_len, tile, 0)
    }

    /// For a kernel that looks back.
    pub fn with_status(
        device: &Device,
        layout: &mut ScratchLayout,
        max_len: u32,
        tile: u32,
        status_words: u32,
    ) -> Result<Self> {
        let limits = device.limits();
        check_workgroups(limits, max_len.div_ceil(tile).into())?;
        let workgroup =
            limits.max_invocations.min(if status_words > 0 { CLEARING } else { NOT_CLEARING });
        let words =
            move |len: u64| (len.div_ceil(tile.into()).max(1) + 1) * u64::from(status_words);
        check_loops(device, words(max_len.into()) / u64::from(workgroup))?;
        Ok(Self {
            writer: GridWriter::with_workgroup(device, layout, 1, workgroup)?,
            tile,
            max_len,
            status: layout.growing("the tiles' status", max_len, move |len| 4 * words(len))?,
            status_words,
        })
    }

    pub fn tiles(&self, len: u64) -> u64 {
        len.div_ceil(self.tile.into()).max(1)
    }

    /// A region with `bytes` for each tile.
    pub fn per_tile(&self, layout: &mut ScratchLayout, name: &str, bytes: u64) -> Result<Growing> {
        let tile = u64::from(self.tile);
        layout.growing(name, self.max_len, move |len| len.div_ceil(tile).max(1) * bytes)
    }

    /// As [`begin`](Self::begin), for a kernel that also needs what was just recorded, though its
    /// length does not. One barrier serves both.
    pub fn begin_after(
        &self,
        rec: &mut Recorder,
        scratch: CarvedScratch,
        extent: CheckedExtent,
    ) -> Result<Grid> {
        let grid = self.begin(rec, scratch, extent)?;
        if matches!(grid, Grid::Linear(_)) && self.status_words == 0 {
            rec.compute_barrier();
        }
        Ok(grid)
    }

    /// Records whatever the grid needs, with its barrier.
    pub fn begin(
        &self,
        rec: &mut Recorder,
        scratch: CarvedScratch,
        extent: CheckedExtent,
    ) -> Result<Grid> {
        // One tile needs no grid from the device, and the indirect barrier is the costly kind.
        let on_device = extent.on_device && extent.len > self.tile;
        if on_device || self.status_words > 0 {
            let rule = std::iter::once(GridRule { times: 1, tile: self.tile });
            let status = (self.status.of(scratch), self.status_words);
            self.writer.record(
                rec,
                scratch,
                CheckedExtent { on_device, ..extent },
                rule,
                status,
            )?;
        }
        if on_device {
            rec.indirect_barrier();
            return self.writer.grids.at(scratch, 0);
        }
        if self.status_words > 0 {
            rec.compute_barrier();
        }
        Ok(Grid::Linear(self.tiles(extent.len.into()) as u32))
    }
}
