//! The radix sort's strategy and tile shape, from the profile or the device's limits.

use super::trips::Trips;
use crate::device::Parameters;
use crate::sort::kernels::constants::{histogram::FOUND_WORDS, trip::TRIP_WORDS};
use crate::sort::linked::RadixKernels;
use crate::sort::problem::{Problem, Shape};
use crate::{Device, Error, Limits, ProfileEntry, Result};

pub(in crate::sort) const PARAMETERS: [&str; 9] = [
    "algorithm",
    "strategy",
    "workgroup",
    "keys",
    "digit_bits",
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
/// The bits of a digit, and those of one that costs more to rank but may save a pass.
const NARROW_DIGIT: u32 = 8;
const WIDE_DIGIT: u32 = 9;
/// Keeps a tile's bookkeeping, a word per digit, within a quarter of its keys.
const KEYS_PER_DIGIT: u32 = 4;
/// A place in a tile, and a tile's count in a status word, have 16 bits.
const MAX_TILE: u32 = u16::MAX as u32;
/// Per invocation. Only a device too small for anything else gets more than `MAX_TUNED_KEYS`, which
/// no registers hold, and whose unrolled loops take a driver minutes to compile.
const MAX_KEYS: u32 = 129;
const MAX_TUNED_KEYS: u32 = 33;
/// The fastest workgroup for 32-bit keys and values on an H200, by 6 to 13% over 256.
const WIDE_WORKGROUP: u32 = 512;
/// What a sweep shares besides its tile and counters: its trip, its ticket and the stalled tile.
const SWEEP_WORDS: u32 = TRIP_WORDS as u32 + 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Strategy {
    OneWorkgroup,
    ThreeStep,
    OneSweep,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    /// Those that the shape is for.
    pub kernels: &'static RadixKernels,
    pub strategy: Strategy,
    pub workgroup: u32,
    /// Per invocation.
    pub keys: u32,
    pub digit_bits: u32,
    pub by_atomics: bool,
    pub poll: u32,
    pub spin: u32,
    pub histogram_workgroups: u32,
}

impl Tuning {
    /// The default, with what `entry` sets in its place.
    pub fn new(
        device: &Device,
        problem: &Problem,
        kernels: &'static RadixKernels,
        entry: Option<&ProfileEntry>,
    ) -> Result<Self> {
        let (limits, given) = (device.limits(), Parameters::new(device, entry, &PARAMETERS)?);
        let shape = |strategy| Self::for_strategy(problem, kernels, strategy, &given);
        let is_whole = problem.shape == Shape::Whole;
        let is_shaped = given.given("keys")?.or(given.given("workgroup")?).is_some();
        let check = |tuning: Self| match tuning.check(limits, problem) {
            Ok(()) if is_shaped && tuning.keys > MAX_TUNED_KEYS => Err(format!(
                "each invocation would hold {} keys, and at most {MAX_TUNED_KEYS} compile in \
                 reasonable time; use a larger workgroup",
                tuning.keys
            )),
            checked => checked,
        };
        let tuning = match given.choice("strategy", &STRATEGIES)? {
            Some(strategy) => {
                let legal = is_whole || strategy == Strategy::OneSweep;
                given.require("strategy", legal, "one-sweep: segments have no other")?;
                shape(strategy)?
            }
            None if is_whole && problem.max_len <= SHORT => match shape(Strategy::OneWorkgroup)? {
                short if check(short).is_ok() => short,
                _ => shape(Strategy::OneSweep)?,
            },
            None => shape(Strategy::OneSweep)?,
        };
        check(tuning).map(|()| tuning).map_err(|why| match entry {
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
            digit_bits: NARROW_DIGIT,
            ..self
        };
        let shapes = (0..4).map(|halvings| shaped(workgroup.max(limits.max_lanes) >> halvings));
        let shape = shapes.into_iter().find(|shape| shape.check(limits, problem).is_ok())?;
        Some(if self.digit_bits == WIDE_DIGIT {
            shape.with_best_digits(limits, problem)
        } else {
            shape
        })
    }

    pub fn radix(&self) -> u32 {
        1 << self.digit_bits
    }

    pub fn passes(&self, problem: &Problem) -> u32 {
        Trips::new(problem, self.digit_bits).passes
    }

    /// The offsets that a histogram finds: one for each digit of each pass.
    pub fn digit_offsets(&self, problem: &Problem) -> u32 {
        self.passes(problem) * self.radix()
    }

    /// A word for each digit of each tile.
    pub fn tile_words(&self, tiles: u64) -> u64 {
        tiles * u64::from(self.radix())
    }

    /// The same for a whole input of `len` keys.
    pub fn words_for(&self, len: u64) -> u64 {
        self.tile_words(len.div_ceil(self.tile().into()))
    }

    pub fn tile(&self) -> u32 {
        self.workgroup.saturating_mul(self.keys)
    }

    fn for_strategy(
        problem: &Problem,
        kernels: &'static RadixKernels,
        strategy: Strategy,
        given: &Parameters,
    ) -> Result<Self> {
        let limits = given.limits;
        let by_atomics = given.choice("ranking", &[("ballots", false), ("atomics", true)])?;
        let by_atomics = by_atomics.unwrap_or(limits.ordered_atomics);
        let given_keys = given.given("keys")?;
        // More keys than this per invocation would not stay in registers.
        let one_word = problem.order.key_words.max(problem.value_words) == 1;
        let most_keys = if one_word { 15 } else { 9 };
        let given_workgroup = given.given_workgroup()?;
        let most_filling = if given_workgroup.is_some() { MAX_TUNED_KEYS } else { MAX_KEYS };
        let filling = |workgroup: u32| (KEYS_PER_DIGIT << NARROW_DIGIT).div_ceil(workgroup.max(1));
        let digit_bits = given.get("digit_bits", NARROW_DIGIT, NARROW_DIGIT, WIDE_DIGIT)?;
        let keys = |workgroup: u32| match strategy {
            Strategy::OneWorkgroup => problem.max_len.div_ceil(workgroup.max(1)) | 1,
            _ => filling(workgroup).clamp(most_keys, most_filling) | 1,
        };
        let poll = given.get("poll", 4, 1, 16)?;
        let spin = match limits.loop_budget {
            Some(rounds) => given.get("spin", 64, 0, rounds / 4 / (poll + 1))?,
            None => given.get("spin", 256, 0, 1 << 16)?,
        };
        let histogram_workgroups = given.get("histogram_workgroups", 512, 1, 1 << 16)?;
        let shaped = |workgroup: u32| {
            let keys = given_keys.unwrap_or_else(|| keys(workgroup));
            Self {
                kernels,
                strategy,
                workgroup,
                keys,
                digit_bits,
                by_atomics,
                poll,
                spin,
                histogram_workgroups,
            }
        };
        // Wide workgroups pay only where the input gives one to every place that the device has for
        // them.
        let wide_tiles = problem.max_len / shaped(WIDE_WORKGROUP).tile().max(1);
        let fills = one_word
            && strategy == Strategy::OneSweep
            && (1..=wide_tiles).contains(&limits.wide_workgroups);
        // Few lanes mean many subgroups, whose counters only a small workgroup has room for.
        let widest = || {
            let workgroups =
                fills.then_some(WIDE_WORKGROUP).into_iter().chain([256, 128, 64, 32, 16]);
            let legal = workgroups.map(shaped).find(|shape| shape.check(limits, problem).is_ok());
            legal.unwrap_or(shaped(limits.max_lanes.max(32)))
        };
        let shape = given_workgroup.map_or_else(widest, shaped);
        Ok(given.given("digit_bits")?.map_or(shape.with_best_digits(limits, problem), |_| shape))
    }

    /// With wide digits if they save a pass, and this shape has the keys and the room for them.
    fn with_best_digits(self, limits: &Limits, problem: &Problem) -> Self {
        let wide = Self { digit_bits: WIDE_DIGIT, ..self };
        let pays = wide.passes(problem) < self.passes(problem)
            && wide.tile() >= KEYS_PER_DIGIT * wide.radix();
        if pays && wide.check(limits, problem).is_ok() { wide } else { self }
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
        let counters = self.workgroup / limits.min_lanes * self.radix();
        let ranking = counters.max(self.tile() * problem.order.key_words) + 1;
        let words = match self.strategy {
            Strategy::OneWorkgroup => ranking,
            Strategy::ThreeStep => ranking + self.radix(),
            Strategy::OneSweep => (ranking + 2 * self.radix() + SWEEP_WORDS)
                .max(self.digit_offsets(problem) + FOUND_WORDS),
        };
        4 * words + limits.subgroup_shared_bytes(self.workgroup)
    }
}
