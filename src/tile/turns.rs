//! Grids for an operation that has no scratch, and so nowhere to write one on the device.
//!
//! For a device length it launches enough workgroups to fill a GPU, and they take the tiles in turn.
//! That needs no dispatch before it and no barrier for indirect arguments.

use super::extent::CheckedExtent;
use super::kernels::constants::turns::TAKES_TURNS_ID;
use crate::device::{Device, Result, Shader};
use crate::record::{Args, Grid, Kernel, Recorder, check_loops, check_workgroups};

/// About twice as many as a large GPU runs at once.
const FILLING_WORKGROUPS: u32 = 2048;

/// The workgroups that share up to `tiles`, each of which takes an invocation so many loop `rounds`.
pub(crate) fn workgroups_taking_turns(device: &Device, tiles: u32, rounds: u32) -> Result<u32> {
    check_loops(device, rounds.into())?;
    let budget = device.limits().loop_budget.map_or(u32::MAX, |all| all / 2);
    let most_turns = (budget / (rounds + 1)).max(1);
    let workgroups = tiles.div_ceil(most_turns).max(FILLING_WORKGROUPS).min(tiles);
    check_workgroups(device.limits(), workgroups.into())?;
    Ok(workgroups)
}

/// A kernel that includes `turns.glsl`.
#[derive(Clone, Debug)]
pub(crate) struct Turns<A> {
    one_tile_each: Kernel<A>,
    /// `None` where the capacity has no more tiles than there are workgroups.
    in_turns: Option<Kernel<A>>,
    tile: u32,
    workgroups: u32,
}

impl<A: Args> Turns<A> {
    pub fn new(
        device: &Device,
        (max_len, tile): (u32, u32),
        rounds: u32,
        shader: impl Fn() -> Result<Shader<A>>,
    ) -> Result<Self> {
        let tiles = max_len.div_ceil(tile);
        check_workgroups(device.limits(), tiles.into())?;
        let workgroups = workgroups_taking_turns(device, tiles, rounds)?;
        let in_turns = || Kernel::build(device, shader()?.constant(TAKES_TURNS_ID, 1));
        Ok(Self {
            one_tile_each: Kernel::build(device, shader()?)?,
            in_turns: (tiles > workgroups).then(in_turns).transpose()?,
            tile,
            workgroups,
        })
    }

    pub fn dispatch(&self, rec: &mut Recorder, args: &A, extent: CheckedExtent) -> Result<()> {
        let tiles = extent.len.div_ceil(self.tile);
        match self.in_turns.as_ref().filter(|_| extent.on_device && tiles > self.workgroups) {
            Some(kernel) => rec.dispatch(kernel, args, Grid::Linear(self.workgroups)),
            None => rec.dispatch(&self.one_tile_each, args, Grid::Linear(tiles)),
        }
    }
}
