//! Grids of one workgroup per tile, for a length that the host or the device knows.

use super::kernels::prepare_tiles;
use super::{Call, Grids};
use crate::record::{
    Growing, Length, Room, ScratchLayout, check_loops, check_workgroups, with_len,
};
use crate::{Bytes, Device, Grid, Kernel, Recorder, Result};

/// The invocations of the one workgroup that prepares: many where it has look-back's status to
/// clear.
const CLEARING: u32 = 512;
const NOT_CLEARING: u32 = 32;

/// Gives a grid with a workgroup for each tile of each row, and at least one per row.
#[derive(Clone, Debug)]
pub(crate) struct Tiler {
    prepare: Kernel<prepare_tiles::Args>,
    pub tile: u32,
    max_len: u32,
    rows: u32,
    grids: Grids,
    /// Look-back's entries, and the words in each.
    status: Growing,
    status_words: u32,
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
        let workgroup =
            limits.max_invocations.min(if status_words > 0 { CLEARING } else { NOT_CLEARING });
        let words =
            move |len: u64| (len.div_ceil(tile.into()).max(1) + 1) * u64::from(status_words);
        check_loops(device, words(max_len.into()) / u64::from(workgroup))?;
        let spec = prepare_tiles::Spec { workgroup };
        let shader = prepare_tiles::shader(device, Default::default(), spec)?;
        Ok(Self {
            prepare: Kernel::build(device, shader)?,
            tile,
            max_len,
            rows,
            grids: Grids::new(device, layout, 1)?,
            status: layout.growing("the tiles' status", max_len, move |len| 4 * words(len))?,
            status_words,
        })
    }

    /// The tiles of one row.
    pub fn tiles(&self, len: u64) -> u64 {
        len.div_ceil(self.tile.into()).max(1)
    }

    /// A region with `bytes` for each tile of one row.
    pub fn per_tile(&self, layout: &mut ScratchLayout, name: &str, bytes: u64) -> Result<Growing> {
        let tile = u64::from(self.tile);
        layout.growing(name, self.max_len, move |len| len.div_ceil(tile).max(1) * bytes)
    }

    pub fn status(&self, call: &Call) -> Bytes {
        self.status.of(call.room)
    }

    /// As [`begin`](Self::begin), for a kernel that also needs what was just recorded, though its
    /// length does not. One barrier serves both.
    pub fn begin_after(&self, rec: &mut Recorder, call: &Call, length: Length) -> Result<Grid> {
        let grid = self.begin(rec, call, length)?;
        if matches!(grid, Grid::Linear(_)) && self.status_words == 0 {
            rec.compute_barrier();
        }
        Ok(grid)
    }

    /// Records whatever the grid needs, with its barrier.
    pub fn begin(&self, rec: &mut Recorder, call: &Call, length: Length) -> Result<Grid> {
        self.begin_in(rec, call.room, call.unread, length)
    }

    /// The same, with the call's scratch and its stand-in.
    pub fn begin_in(
        &self,
        rec: &mut Recorder,
        room: Room,
        unread: Bytes,
        length: Length,
    ) -> Result<Grid> {
        let Self { tile, rows, status_words, .. } = *self;
        // One tile needs no grid from the device, and the indirect barrier is the costly kind.
        let on_device = length.on_device.filter(|_| length.capacity > tile);
        if on_device.is_some() || status_words > 0 {
            let ((grids, max_workgroups), status) =
                (self.grids.args(room.scratch), self.status.of(room));
            let args = with_len!(
                Length { on_device, ..length }.given(unread),
                prepare_tiles { grids, status, tile, rows, max_workgroups, status_words }
            );
            rec.dispatch(&self.prepare, args, Grid::Linear(1))?;
        }
        if on_device.is_some() {
            rec.indirect_barrier();
            return self.grids.at(room.scratch, 0);
        }
        if status_words > 0 {
            rec.compute_barrier();
        }
        Ok(Grid::Linear(self.tiles(length.capacity.into()) as u32 * rows))
    }
}
