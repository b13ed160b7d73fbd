//! The shape of a tile, and whether a device has room for it.

use super::passes::Passes;
use crate::device::Limits;
use crate::sort::kernels::constants::histogram::FOUND_WORDS;
use crate::sort::kernels::constants::pass::PASS_WORDS;
use crate::sort::kernels::constants::team::{BY_ATOMICS, BY_BALLOTS, BY_MASKS, MASK_LANES};
use crate::sort::problem::Problem;

/// The bits of a digit, and those of one that costs more to rank but may save a pass.
pub(super) const NARROW_DIGIT: u32 = 8;
pub(super) const WIDE_DIGIT: u32 = 9;
/// Keeps a tile's bookkeeping, a word per digit, within a quarter of its keys.
const KEYS_PER_DIGIT: u32 = 4;
/// A place in a tile, and a tile's count in a status word, have 16 bits.
const MAX_TILE: u32 = u16::MAX as u32;
/// Per invocation. Only a device too small for anything else comes near it.
pub(super) const MAX_KEYS: u32 = 129;
/// What a sweep shares besides its tile and counters: its pass, its ticket and the stalled tile.
const SWEEP_WORDS: u32 = PASS_WORDS as u32 + 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Strategy {
    OneWorkgroup,
    RankMerge,
    ThreeStep,
    OneSweep,
}

/// How the lanes of a team find their order among equal digits; see `rank_in_team.glsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub(super) enum Ranking {
    Ballots = BY_BALLOTS,
    Atomics = BY_ATOMICS,
    Masks = BY_MASKS,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct TileShape {
    pub workgroup: u32,
    /// Per invocation.
    pub keys: u32,
    pub digit_bits: u32,
    pub ranking: Ranking,
}

/// The fewest keys for each of `workgroup` invocations that make a tile worth its bookkeeping.
pub(super) fn least_keys(workgroup: u32, digit_bits: u32) -> u32 {
    odd((KEYS_PER_DIGIT << digit_bits).div_ceil(workgroup.max(1)))
}

/// Rounds a number of keys per invocation up to one that avoids bank conflicts.
pub(super) fn odd(keys: u32) -> u32 {
    keys | 1
}

impl TileShape {
    /// The keys of a full tile.
    pub fn len(self) -> u32 {
        self.workgroup.saturating_mul(self.keys)
    }

    pub fn radix(self) -> u32 {
        1 << self.digit_bits
    }

    pub fn passes(self, problem: &Problem) -> Passes {
        Passes::new(problem, self.digit_bits)
    }

    /// The offsets that a histogram finds: one for each value of each digit.
    pub fn digit_offsets(self, problem: &Problem) -> u32 {
        self.passes(problem).digits * self.radix()
    }

    /// A word for each digit of each tile.
    pub fn words_of(self, tiles: u32) -> u64 {
        u64::from(tiles) * u64::from(self.radix())
    }

    /// Whether half of its teams hold just half of a tile, so that the others can stay idle.
    pub fn has_halves(self, limits: &Limits) -> bool {
        let [_, most_lanes] = self.team_lanes(limits);
        self.workgroup.is_multiple_of(2 * most_lanes)
    }

    /// With wide digits, if they save a pass and it has the keys and the room for them.
    pub fn with_wide_digits(
        self,
        limits: &Limits,
        problem: &Problem,
        strategy: Strategy,
    ) -> Option<Self> {
        let wide = Self { digit_bits: WIDE_DIGIT, ..self };
        let saves_a_pass = wide.passes(problem).digits < self.passes(problem).digits;
        let has_the_keys = wide.len() >= KEYS_PER_DIGIT * wide.radix();
        (saves_a_pass && has_the_keys && wide.fits(limits, problem, strategy)).then_some(wide)
    }

    pub fn fits(self, limits: &Limits, problem: &Problem, strategy: Strategy) -> bool {
        self.check(limits, problem, strategy).is_ok()
    }

    /// The error says why the device cannot run `strategy` with this shape.
    pub fn check(
        self,
        limits: &Limits,
        problem: &Problem,
        strategy: Strategy,
    ) -> Result<(), String> {
        let Self { workgroup, keys, .. } = self;
        let [_, lanes] = self.team_lanes(limits);
        if !limits.holds_workgroup(workgroup) || !workgroup.is_multiple_of(lanes) {
            return Err(format!("it has no workgroup of {workgroup}"));
        }
        if !(1..=MAX_KEYS).contains(&keys) || self.len() > MAX_TILE {
            return Err(format!("keys must be 1 to {MAX_KEYS}, and a tile at most {MAX_TILE}"));
        }
        let (needed, offered) = (self.shared_bytes(limits, problem, strategy), limits.shared_bytes);
        if needed > offered {
            return Err(format!(
                "it needs {needed} bytes of shared memory, and the device has {offered}"
            ));
        }
        Ok(())
    }

    /// The fewest and the most that a team may have.
    fn team_lanes(self, limits: &Limits) -> [u32; 2] {
        match self.ranking {
            Ranking::Masks => [MASK_LANES; 2],
            Ranking::Ballots | Ranking::Atomics => [limits.min_lanes, limits.max_lanes],
        }
    }

    /// Of the strategy's largest kernel.
    fn shared_bytes(self, limits: &Limits, problem: &Problem, strategy: Strategy) -> u32 {
        let [fewest_lanes, _] = self.team_lanes(limits);
        let counters = self.workgroup / fewest_lanes * self.radix();
        // The counters and the tile take turns in one array. One more word flags a misorder.
        let ranking = counters.max(self.len() * problem.order.key_words) + 1;
        // A pass also has a word per digit for its runs, and a sweep another for a recount.
        let words = match strategy {
            Strategy::OneWorkgroup | Strategy::RankMerge => ranking,
            Strategy::ThreeStep => ranking + self.radix(),
            Strategy::OneSweep => {
                let histogram = self.digit_offsets(problem) + FOUND_WORDS;
                histogram.max(ranking + 2 * self.radix() + SWEEP_WORDS)
            }
        };
        4 * words + limits.subgroup_shared_bytes(self.workgroup)
    }
}
