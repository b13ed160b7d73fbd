//! The tuning and the traffic of look-back.

use crate::device::{Limits, Parameters, Result};

/// The constants of `look_back.glsl`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LookBack {
    /// The predecessors that are read at once.
    pub poll: u32,
    /// The fruitless polls before a tile stops waiting.
    pub spin: u32,
}

impl LookBack {
    /// The names that it reads. The last two are older names of the first two.
    pub const PARAMETERS: [&str; 4] = ["poll", "spin", "window", "spins"];

    pub fn new(parameters: &Parameters, workgroup: u32) -> Result<Self> {
        let most_spins = Self::most_spins(parameters.limits);
        Ok(Self {
            poll: parameters.get(parameters.name_in_use("poll", "window")?, 32, 1, workgroup)?,
            spin: parameters.get(parameters.name_in_use("spin", "spins")?, 1000, 0, most_spins)?,
        })
    }

    /// Each lane of a subgroup may spin in turn, and all of it counts against the loop budget.
    pub fn most_spins(limits: &Limits) -> u32 {
        limits.loop_budget.map_or(1 << 16, |budget| budget / 64)
    }

    /// The least status traffic: clearing, taking a tile, publishing twice, and one window's polls.
    pub fn status_bytes(self, tiles: u64, entry_words: u32) -> u64 {
        let ramp = tiles.min(self.poll.into());
        let polls = ramp * (ramp - 1) / 2 + (tiles - ramp) * u64::from(self.poll);
        4 * (tiles + (3 * tiles + 1 + polls) * u64::from(entry_words))
    }
}
