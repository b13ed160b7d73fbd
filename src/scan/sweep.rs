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
        if !problem.is_exact() || !tuning.sweep || problem.max_len <= tile {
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
        Cost {
            dispatches: 2,
            data_bytes: problem.data_bytes(len, 0),
            status_bytes: self.look_back.status_bytes(self.tiler.tiles(len), problem.entry_words()),
        }
    }

    /// Records what comes before the kernel, and gives its grid and its status.
    pub fn begin(&self, rec: &mut Recorder, run: &Run) -> Result<(Grid, Bytes)> {
        Ok((self.tiler.begin(rec, run.scratch, run.elements)?, self.tiler.status.of(run.scratch)))
    }
}
