//! The radix sort's strategies and tiles, from the profile or the device's limits.

use super::tile_shape::{
    MAX_KEYS, NARROW_DIGIT, Ranking, Strategy, TileShape, WIDE_DIGIT, least_keys, odd,
};
use crate::device::{Device, Error, Limits, Parameters, ProfileEntry, Result};
use crate::sort::kernels::constants::rank_merge::SEARCHES;
use crate::sort::problem::Problem;
use crate::sort::radix_kernels::RadixKernels;
use crate::sort::tiling::Tiling;
use crate::tile::Shape;

pub(crate) const PARAMETERS: [&str; 16] = [
    "algorithm",
    "strategy",
    "workgroup",
    "keys",
    "digit_bits",
    "ranking",
    "half_tiles_up_to",
    "poll",
    "wide_poll",
    "few_tiles",
    "spin",
    "histogram_workgroups",
    "skip_from",
    "short_up_to",
    "short_workgroup",
    "short_keys",
];
const STRATEGIES: [(&str, Strategy); 4] = [
    ("one-workgroup", Strategy::OneWorkgroup),
    ("rank-merge", Strategy::RankMerge),
    ("three-step", Strategy::ThreeStep),
    ("one-sweep", Strategy::OneSweep),
];
const RANKINGS: [(&str, Ranking); 3] =
    [("ballots", Ranking::Ballots), ("atomics", Ranking::Atomics), ("masks", Ranking::Masks)];

/// A sort that is built for no more keys than this gets one workgroup of just their size.
const ONE_WORKGROUP_UP_TO: u32 = 2048;
/// A merge by ranks searches every tile for each key. By default it takes no more keys than this,
/// nor more tiles; and a profile cannot give it more than the last.
const SHORT_UP_TO: u32 = 1 << 16;
const SHORT_TILES: u32 = 32;
const MAX_SHORT_TILES: u32 = 256;

/// Keys per invocation. A sweep holds as many as stay in registers, which is fewer where a key or a
/// value has two words. A short input's tiles wait for their slowest invocation, so they hold few.
const SWEEP_KEYS: u32 = 15;
const SWEEP_KEYS_OF_TWO_WORDS: u32 = 9;
const SHORT_KEYS: u32 = 7;
/// No registers hold more, and their unrolled loops take a driver minutes to compile.
const MAX_TUNED_KEYS: u32 = 33;

/// The fastest workgroup for 32-bit keys and values on an H200, by 6 to 13% over 256.
const WIDE_WORKGROUP: u32 = 512;
/// Few lanes mean many subgroups, whose counters only a small workgroup has room for.
const WORKGROUPS: [u32; 6] = [WIDE_WORKGROUP, 256, 128, 64, 32, 16];

/// About as many tiles as a large GPU runs at once.
const FEW_TILES: u32 = 256;
/// Launching this many workgroups that only return is taken to cost more than a barrier for
/// indirect grids, which was 2 µs on an H200: each waits for a ticket, some hundreds at a time.
const SKIP_FROM: u32 = 4096;

#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    pub kernels: &'static RadixKernels,
    /// For the lengths past `short`.
    pub strategy: Strategy,
    pub shape: TileShape,
    pub tiling: Tiling,
    pub waits: Waits,
    pub histogram_workgroups: u32,
    /// Where the passes that may drop out have this many workgroups, they get grids of their own.
    pub skip_from: u32,
    pub short: Option<Short>,
}

/// The constants of `look_back.glsl`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Waits {
    pub poll: u32,
    pub wide_poll: u32,
    pub few_tiles: u32,
    pub spin: u32,
}

/// The merge by ranks, for a whole input of up to `up_to` keys.
#[derive(Clone, Copy, Debug)]
pub(super) struct Short {
    pub up_to: u32,
    pub shape: TileShape,
    pub tiling: Tiling,
}

impl Tuning {
    pub fn of(device: &Device, problem: &Problem, kernels: &'static RadixKernels) -> Result<Self> {
        let tune = |entry: Option<&ProfileEntry>| {
            let profile = Parameters::new(device, entry, &PARAMETERS)?;
            Tuner { device, limits: device.limits(), problem, entry, profile }.tuning(kernels)
        };
        device.tuned(&problem.main_class(), problem.max_len.into(), tune)
    }

    /// One workgroup for segments of up to `len` keys, as near to `workgroup` as the device
    /// allows, if it has room for them.
    pub fn for_segments(
        self,
        limits: &Limits,
        problem: &Problem,
        len: u32,
        workgroup: u32,
    ) -> Option<TileShape> {
        let holding = |workgroup: u32| TileShape {
            workgroup,
            keys: odd(len.div_ceil(workgroup)),
            digit_bits: NARROW_DIGIT,
            ranking: self.shape.ranking,
        };
        let mut shapes =
            (0..4).map(|halvings| holding(workgroup.max(limits.max_lanes) >> halvings));
        let narrow = shapes.find(|shape| shape.fits(limits, problem, Strategy::OneWorkgroup))?;
        let wide = narrow.with_wide_digits(limits, problem, Strategy::OneWorkgroup);
        Some(wide.filter(|_| self.shape.digit_bits == WIDE_DIGIT).unwrap_or(narrow))
    }
}

/// Takes each choice from the profile's entry if that makes it, and otherwise by the limits.
struct Tuner<'a> {
    device: &'a Device,
    limits: &'a Limits,
    problem: &'a Problem,
    entry: Option<&'a ProfileEntry>,
    profile: Parameters<'a>,
}

/// What a profile says of a tile's shape.
#[derive(Clone, Copy)]
struct TunedShape {
    workgroup: Option<u32>,
    keys: Option<u32>,
}

impl Tuner<'_> {
    fn tuning(&self, kernels: &'static RadixKernels) -> Result<Tuning> {
        let (profile, is_whole) = (&self.profile, self.problem.shape == Shape::Whole);
        let forced = profile.choice("strategy", &STRATEGIES)?;
        let is_legal = is_whole || forced.is_none_or(|strategy| strategy == Strategy::OneSweep);
        profile.require("strategy", is_legal, "one-sweep: segments have no other")?;

        let tuned =
            TunedShape { workgroup: profile.given_workgroup()?, keys: profile.given("keys")? };
        let fits_one_workgroup = is_whole
            && self.problem.max_len <= ONE_WORKGROUP_UP_TO
            && self.shape(Strategy::OneWorkgroup, tuned).is_ok();
        let usual = if fits_one_workgroup { Strategy::OneWorkgroup } else { Strategy::OneSweep };
        let strategy = forced.unwrap_or(usual);
        let shape = self.shape(strategy, tuned)?;
        // With no bit to compare, a long sort is one copy, and so is no slower than a short one.
        let has_digits = !self.problem.order.bits.is_empty();
        let short = match forced {
            None if is_whole && has_digits && !fits_one_workgroup => Some(self.short()?),
            Some(Strategy::RankMerge) => Some(self.merging_up_to(self.problem.max_len, shape)?),
            _ => None,
        };
        Ok(Tuning {
            kernels,
            strategy,
            shape,
            tiling: self.tiling(strategy, shape)?,
            waits: self.waits(shape)?,
            histogram_workgroups: profile.get("histogram_workgroups", 512, 1, 1 << 16)?,
            skip_from: profile.get("skip_from", SKIP_FROM, 0, u32::MAX)?,
            short: short.filter(|short| short.up_to > 0 || forced.is_some()),
        })
    }

    /// The widest workgroup that fits, with the best digits for it.
    fn shape(&self, strategy: Strategy, tuned: TunedShape) -> Result<TileShape> {
        let (limits, problem) = (self.limits, self.problem);
        let ranking = self.profile.choice("ranking", &RANKINGS)?.unwrap_or(self.usual_ranking());
        let digit_bits = self.profile.get("digit_bits", NARROW_DIGIT, NARROW_DIGIT, WIDE_DIGIT)?;
        let with_workgroup = |workgroup| {
            let keys = tuned.keys.unwrap_or_else(|| self.keys(strategy, workgroup, tuned));
            TileShape { workgroup, keys, digit_bits, ranking }
        };
        let widest_that_fits = || {
            let shapes = WORKGROUPS.map(with_workgroup).into_iter();
            let mut shapes = shapes.filter(|&shape| self.is_worth_its_width(strategy, shape));
            shapes.find(|&shape| self.check(strategy, shape).is_ok())
        };
        // Where none fits, the error is about the smallest.
        let smallest = with_workgroup(limits.max_lanes.max(32));
        let shape =
            tuned.workgroup.map(with_workgroup).or_else(widest_that_fits).unwrap_or(smallest);
        self.check(strategy, shape).map_err(|why| self.illegal(why))?;

        let is_tuned = tuned.workgroup.or(tuned.keys).is_some();
        if is_tuned && shape.keys > MAX_TUNED_KEYS {
            return Err(self.illegal(format!(
                "each invocation would hold {} keys, and at most {MAX_TUNED_KEYS} compile in \
                 reasonable time; use a larger workgroup",
                shape.keys
            )));
        }
        if self.profile.given("digit_bits")?.is_some() {
            return Ok(shape);
        }
        // Wide digits double the counters, so half the workgroup has room for them. That serves if
        // about as many keys per invocation still make a tile that is worth its bookkeeping.
        let workgroup = shape.workgroup / 2;
        let keys = least_keys(workgroup, WIDE_DIGIT).max(shape.keys);
        let may_halve = strategy == Strategy::OneSweep && !is_tuned && keys <= shape.keys + 2;
        let halved = may_halve.then_some(TileShape { workgroup, keys, ..shape });
        let widened = |shape: TileShape| shape.with_wide_digits(limits, problem, strategy);
        Ok(widened(shape).or(halved.and_then(widened)).unwrap_or(shape))
    }

    fn usual_ranking(&self) -> Ranking {
        match self.limits {
            Limits { ordered_atomics: true, .. } => Ranking::Atomics,
            Limits { emulated_subgroups: true, .. } => Ranking::Masks,
            _ => Ranking::Ballots,
        }
    }

    fn has_single_words(&self) -> bool {
        self.problem.order.key_words.max(self.problem.value_words) == 1
    }

    /// Per invocation, where the profile does not say.
    fn keys(&self, strategy: Strategy, workgroup: u32, tuned: TunedShape) -> u32 {
        let usual = match strategy {
            Strategy::OneWorkgroup => return odd(self.problem.max_len.div_ceil(workgroup.max(1))),
            Strategy::RankMerge => SHORT_KEYS,
            _ if self.has_single_words() => SWEEP_KEYS,
            _ => SWEEP_KEYS_OF_TWO_WORDS,
        };
        let most = if tuned.workgroup.is_some() { MAX_TUNED_KEYS } else { MAX_KEYS };
        least_keys(workgroup, NARROW_DIGIT).clamp(usual, most)
    }

    /// A wide sweep pays only where the input gives a tile to every place that the device has for
    /// one. A wide tile of a short input leaves fewer others to search.
    fn is_worth_its_width(&self, strategy: Strategy, shape: TileShape) -> bool {
        let tiles = self.problem.max_len / shape.len().max(1);
        let fills_the_device = (1..=tiles).contains(&self.limits.wide_workgroups);
        shape.workgroup < WIDE_WORKGROUP
            || strategy == Strategy::RankMerge
            || (strategy == Strategy::OneSweep && self.has_single_words() && fills_the_device)
    }

    fn check(&self, strategy: Strategy, shape: TileShape) -> Result<(), String> {
        let len = self.problem.max_len;
        let most = shape.len().min(shape.workgroup.saturating_mul(MAX_KEYS));
        if strategy == Strategy::OneWorkgroup && len > most {
            return Err(format!("one workgroup cannot hold {len} keys"));
        }
        shape.check(self.limits, self.problem, strategy)
    }

    /// A wide sweep takes half tiles as long as the device has a place for each.
    fn tiling(&self, strategy: Strategy, shape: TileShape) -> Result<Tiling> {
        let can_halve = strategy == Strategy::OneSweep
            && self.problem.shape == Shape::Whole
            && shape.has_halves(self.limits);
        let places =
            if shape.workgroup >= WIDE_WORKGROUP { self.limits.wide_workgroups } else { 0 };
        let usual = places.saturating_mul(shape.len() / 2);
        let up_to = self.profile.get("half_tiles_up_to", usual, 0, u32::MAX)?;
        Ok(Tiling { full_len: shape.len(), half_tiles_up_to: if can_halve { up_to } else { 0 } })
    }

    fn waits(&self, shape: TileShape) -> Result<Waits> {
        const WIDEST_POLL: u32 = 16;
        let poll = self.profile.get("poll", 4, 1, WIDEST_POLL)?;
        // A software driver runs only a few tiles at once. And the code of a poll is repeated for
        // each digit that an invocation owns.
        let owned_digits = shape.radix().div_ceil(shape.workgroup);
        let polls_wide = !self.device.info().software && owned_digits <= 2;
        let usual = if polls_wide { WIDEST_POLL } else { poll };
        let wide_poll = self.profile.get("wide_poll", usual, 1, WIDEST_POLL)?;
        let spin = match self.limits.loop_budget {
            // Waiting may take a quarter of the rounds, and each wait has one for each word too.
            Some(rounds) => {
                self.profile.get("spin", 64, 0, rounds / 4 / (poll.max(wide_poll) + 1))?
            }
            None => self.profile.get("spin", 256, 0, 1 << 16)?,
        };
        let few_tiles = self.profile.get("few_tiles", FEW_TILES, 0, u32::MAX)?;
        Ok(Waits { poll, wide_poll, few_tiles, spin })
    }

    /// For the short lengths of a sort that may also be long.
    fn short(&self) -> Result<Short> {
        let tuned = TunedShape {
            workgroup: self.profile.given("short_workgroup")?,
            keys: self.profile.given("short_keys")?,
        };
        let shape = self.shape(Strategy::RankMerge, tuned)?;
        let usual = SHORT_UP_TO.min(1 << (SHORT_TILES * shape.len()).ilog2());
        self.merging_up_to(self.profile.given("short_up_to")?.unwrap_or(usual), shape)
    }

    fn merging_up_to(&self, up_to: u32, shape: TileShape) -> Result<Short> {
        let (full_len, most) = (shape.len(), MAX_SHORT_TILES * shape.len());
        if up_to > most {
            return Err(self.illegal(format!(
                "a merge by ranks holds at most {most} keys in tiles of {full_len}, not {up_to}"
            )));
        }
        // Half tiles are sorted sooner. They cost the merge nothing as long as each key still
        // searches all the others at once.
        let is_worth_halving = shape.has_halves(self.limits)
            && shape.keys >= least_keys(shape.workgroup / 2, NARROW_DIGIT);
        let half_tiles_up_to = if is_worth_halving { (SEARCHES + 1) * (full_len / 2) } else { 0 };
        Ok(Short { up_to, shape, tiling: Tiling { full_len, half_tiles_up_to } })
    }

    fn illegal(&self, why: String) -> Error {
        match self.entry {
            Some(entry) => entry.illegal(why),
            None => Error::Unsupported(format!("no sort fits this device: {why}")),
        }
    }
}
