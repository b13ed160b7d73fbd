//! The path that takes one pass, with look-back.

use super::problem::{Problem, Run};
use super::tuning::Tuning;
use crate::device::{Bytes, Device, Result, Shader};
use crate::record::{Cost, Grid, Kernel, Recorder, ScratchLayout};
use crate::tile::{LookBack, Tiler};

#[derive(Debug)]
pub(super) struct Sweep<A> {
    pub kernel: Kernel<A>,
    tiler: Tiler,
    look_back: LookBack,
}

impl<A> Sweep<A> {
    /// `None` where the problem could never take it.
    pub fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        problem: &Problem,
        tuning: Tuning,
        tile: u32,
        shader: impl FnOnce() -> Result<Shader<A>>,
    ) -> Result<Option<Self>> {
        if problem.custom.is_some() || !tuning.sweep || problem.max_len <= tile {
            return Ok(None);
        }
        Ok(Some(Self {
            tiler: Tiler::with_status(
                device,
                layout,
                problem.max_len,
                tile,
                problem.entry_words(),
            )?,
            kernel: Kernel::build(device, shader()?)?,
            look_back: tuning.look_back,
        }))
    }

    /// The sweep, if a run takes it. In place, a tile that stopped waiting could not read another.
    pub fn taking(sweep: &Option<Self>, len: u64, in_place: bool) -> Option<&Self> {
        sweep.as_ref().filter(|sweep| !in_place && sweep.tiler.tiles(len) > 1)
    }

    pub fn cost(&self, problem: &Problem, len: u64) -> Cost {
        let (tiles, entry_words) = (self.tiler.tiles(len), problem.entry_words());
        let status_bytes = match problem.adds_floats() {
            true => block_status_bytes(tiles, entry_words),
            false => self.look_back.status_bytes(tiles, entry_words),
        };
        Cost { dispatches: 2, data_bytes: problem.data_bytes(len, 0), status_bytes }
    }

    /// Records what comes before the kernel, and gives its grid and its status.
    pub fn begin(&self, rec: &mut Recorder, run: &Run) -> Result<(Grid, Bytes)> {
        Ok((self.tiler.begin(rec, run.scratch, run.elements)?, self.tiler.status.of(run.scratch)))
    }
}

/// The least status traffic of `tree_look_back.glsl`. A tile's entry is cleared and published. It
/// polls one for each of its number's lowest ones, and then one for each set bit.
fn block_status_bytes(tiles: u64, entry_words: u32) -> u64 {
    let polls = (0..tiles).map(|tile| u64::from(tile.trailing_ones() + tile.count_ones()));
    4 * (tiles + (2 * tiles + 1 + polls.sum::<u64>()) * u64::from(entry_words))
}
