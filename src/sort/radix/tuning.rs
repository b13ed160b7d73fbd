//! The radix sort's strategy and tile shape, from the profile or the device's limits.

use super::{RADIX, passes};
use crate::device::Parameters;
use crate::sort::problem::{Problem, Shape};
use crate::{Device, Error, Limits, ProfileEntry, Result};

pub(in crate::sort) const PARAMETERS: [&str; 8] = [
    "algorithm",
    "strategy",
    "workgroup",
    "keys",
    "ranking",
    "poll",
    "spin",
    "histogram_workgroups",
];
const STRATEGIES: [(&str, Strategy); 3] = [
    ("one-workgroup", Strategy::OneWorkgroup),
    ("three-step", Strategy::ThreeStep),
    ("one-sweep", Strategy::OneSweep),
];
/// Up to here one workgroup is the default, if its shared memory holds the keys.
const SHORT: u32 = 2048;
/// Keeps the table, a word per tile and digit, within a quarter of the keys.
const MIN_DEFAULT_TILE: u32 = 4 * RADIX;
/// A place in a tile, and a tile's count in a status word, have 16 bits.
const MAX_TILE: u32 = u16::MAX as u32;
const MAX_KEYS: u32 = 129;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Strategy {
    OneWorkgroup,
    ThreeStep,
    OneSweep,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    pub strategy: Strategy,
    pub workgroup: u32,
    /// Per invocation.
    pub keys: u32,
    pub by_atomics: bool,
    pub poll: u32,
    pub spin: u32,
    pub histogram_workgroups: u32,
}

impl Tuning {
    /// The default, with what `entry` sets in its place.
    pub fn new(device: &Device, problem: &Problem, entry: Option<&ProfileEntry>) -> Result<Self> {
        let (limits, given) = (device.limits(), Parameters::new(device, entry, &PARAMETERS)?);
        let shape = |strategy| Self::for_strategy(problem, strategy, &given);
        let is_whole = problem.shape == Shape::Whole;
        let tuning = match given.choice("strategy", &STRATEGIES)? {
            Some(strategy) => {
                let legal = is_whole || strategy == Strategy::OneSweep;
                given.require("strategy", legal, "one-sweep: segments have no other")?;
                shape(strategy)?
            }
            None if is_whole && problem.max_len <= SHORT => match shape(Strategy::OneWorkgroup)? {
                short if short.check(limits, problem).is_ok() => short,
                _ => shape(Strategy::OneSweep)?,
            },
            None => shape(Strategy::OneSweep)?,
        };
        tuning.check(limits, problem).map(|()| tuning).map_err(|why| match entry {
            Some(entry) => entry.illegal(why),
            None => Error::Unsupported(format!("no sort fits this device: {why}")),
        })
    }

    /// One workgroup for segments of up to `len` keys, as near to `workgroup` as the device
    /// allows, if it has room for them.
    pub fn for_segments(
        self,
        limits: &Limits,
        problem: &Problem,
        len: u32,
        workgroup: u32,
    ) -> Option<Self> {
        let problem = &Problem { max_len: len, ..problem.clone() };
        let shaped = |workgroup: u32| Self {
            strategy: Strategy::OneWorkgroup,
            workgroup,
            keys: len.div_ceil(workgroup) | 1,
            ..self
        };
        let shapes = (0..4).map(|halvings| shaped(workgroup.max(limits.max_lanes) >> halvings));
        shapes.into_iter().find(|shape| shape.check(limits, problem).is_ok())
    }

    pub fn tile(&self) -> u32 {
        self.workgroup.saturating_mul(self.keys)
    }

    fn for_strategy(problem: &Problem, strategy: Strategy, given: &Parameters) -> Result<Self> {
        let limits = given.limits;
        let by_atomics = given.choice("ranking", &[("ballots", false), ("atomics", true)])?;
        let by_atomics = by_atomics.unwrap_or(limits.ordered_atomics);
        let given_keys = given.given("keys")?;
        // More keys than this per invocation would not stay in registers.
        let most_keys = if problem.order.key_words.max(problem.value_words) == 1 { 15 } else { 9 };
        let keys = |workgroup: u32| match strategy {
            Strategy::OneWorkgroup => problem.max_len.div_ceil(workgroup.max(1)) | 1,
            _ => MIN_DEFAULT_TILE.div_ceil(workgroup.max(1)).max(most_keys) | 1,
        };
        let poll = given.get("poll", 4, 1, 16)?;
        let spin = match limits.loop_budget {
            Some(rounds) => given.get("spin", 64, 0, rounds / 4 / (poll + 1))?,
            None => given.get("spin", 256, 0, 1 << 16)?,
        };
        let histogram_workgroups = given.get("histogram_workgroups", 512, 1, 1 << 16)?;
        let shaped = |workgroup: u32| {
            let keys = given_keys.unwrap_or_else(|| keys(workgroup));
            Self { strategy, workgroup, keys, by_atomics, poll, spin, histogram_workgroups }
        };
        // At 512 invocations a tile's shared memory leaves room for one workgroup where a
        // multiprocessor has 64 KiB. Few lanes mean many subgroups, whose counters only a small
        // workgroup has room for.
        let widest = || {
            let shapes = [256, 128, 64, 32, 16].map(shaped);
            let legal = shapes.into_iter().find(|shape| shape.check(limits, problem).is_ok());
            legal.unwrap_or(shaped(limits.max_lanes.max(32)))
        };
        Ok(given.given_workgroup()?.map_or_else(widest, shaped))
    }

    fn check(&self, limits: &Limits, problem: &Problem) -> Result<(), String> {
        let Self { workgroup, keys, .. } = *self;
        let require = |holds: bool, why: String| if holds { Ok(()) } else { Err(why) };
        require(limits.holds_workgroup(workgroup), format!("it has no workgroup of {workgroup}"))?;
        require(
            self.strategy != Strategy::OneWorkgroup
                || problem.max_len <= self.tile().min(workgroup * MAX_KEYS),
            format!("one workgroup cannot hold {} keys", problem.max_len),
        )?;
        require(
            (1..=MAX_KEYS).contains(&keys) && self.tile() <= MAX_TILE,
            format!("keys must be 1 to {MAX_KEYS}, and a tile at most {MAX_TILE}"),
        )?;
        let (needed, offered) = (self.shared_bytes(limits, problem), limits.shared_bytes);
        require(
            needed <= offered,
            format!("it needs {needed} bytes of shared memory, and the device has {offered}"),
        )
    }

    /// Of the strategy's largest kernel.
    fn shared_bytes(&self, limits: &Limits, problem: &Problem) -> u32 {
        let counters = self.workgroup / limits.min_lanes * RADIX;
        let ranking = counters.max(self.tile() * problem.order.key_words) + 1;
        let words = match self.strategy {
            Strategy::OneWorkgroup => ranking,
            Strategy::ThreeStep => ranking + RADIX,
            Strategy::OneSweep => (ranking + 2 * RADIX + 2).max(passes(problem) * RADIX),
        };
        4 * words + limits.subgroup_shared_bytes(self.workgroup)
    }
}
