//! Chooses the radices, lines and invocations of a tile, by an estimate of its instructions.

use super::radix::{LARGEST_RADIX, schedules, stage_cost};
use super::target::Target;
use super::tuning::FftTuning;

/// Invocations are scheduled in groups of about this many, full or not.
const LANES: u64 = 32;
/// Memory serves a run of this many bytes at its full speed.
pub(super) const FULL_RUN_BYTES: u64 = 128;
/// Mesa's Apple compiler keeps a longer array in memory.
const MOST_HELD_BYTES: u64 = 256;
/// The f32 points of that.
pub(super) const MOST_IN_REGISTERS: u64 = MOST_HELD_BYTES / 8;
/// How many times its work a shape counts for if it holds more, so that any other shape wins.
const SPILL_PENALTY: f32 = 10.0;
/// The same if its workgroup is too large for what it holds. That spills only a part.
const CROWDING_PENALTY: f32 = 2.0;
/// An alternative may cost this many times the cheapest shape.
const MOST_DEARER: f32 = 1.6;
/// No padding frees the exchange after an even first radix of bank conflicts, unless it is 16 or 32.
const CONFLICT_PENALTY: f32 = 1.05;

#[derive(Clone, Debug)]
pub(crate) struct Shape {
    /// In the order of the stages.
    pub radices: Vec<u64>,
    pub lines: u64,
    pub invocations: u64,
    cost: f32,
}

/// How a pass meets memory on one side.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub across: bool,
    pub element_bytes: u64,
    /// The points of a line that are moved; the rest is padding.
    pub live: u64,
    /// The side carries the twiddles between passes, whose table shrinks with the radix there.
    pub twiddled: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct TileNeeds {
    pub len: u64,
    pub source: Edge,
    pub target: Edge,
    pub round_trip: bool,
    /// The number of mirror pairs, if the result is untangled into a half spectrum.
    pub mirror_pairs: Option<u64>,
    /// A side has the twiddles of a cosine or sine transform.
    pub turns_pairs: bool,
    /// In a cosine or sine transform at half its length, the couples of opposite points that are made
    /// of the source together, and those that are stored together.
    pub fetched_couples: Option<u64>,
    pub stored_couples: Option<u64>,
    /// The reals of a line of the target, if neighbouring points give reals that lie apart.
    pub spread_reals: Option<u64>,
}

impl Shape {
    /// The one that wastes least. Its radices fall.
    pub fn cheapest(needs: &TileNeeds, target: &Target) -> Option<Self> {
        let mut best: Option<Self> = None;
        let line_counts = line_counts(needs, target);
        for radices in schedules(needs.len, target.tuning.max_radix.into()) {
            for &lines in &line_counts {
                for invocations in sizes(&radices, lines * needs.len, target) {
                    let cost = cost(&radices, lines, invocations, target);
                    if best.as_ref().is_none_or(|best| cost < best.cost) {
                        best = Some(Self { radices: radices.clone(), lines, invocations, cost });
                    }
                }
            }
        }
        best
    }

    /// Shapes that may load fewer twiddles than this one, the cheapest first. They start with
    /// another radix, since a first stage has no twiddles; or they have fewer and larger stages; or
    /// their invocations are a multiple of a stage's columns of twiddles.
    pub fn alternatives(&self, needs: &TileNeeds, target: &Target) -> impl Iterator<Item = Self> {
        let max_radix = target.tuning.max_radix;
        let mut lists = schedules(needs.len, max_radix.into());
        if max_radix >= FftTuning::DEFAULT.max_radix {
            lists.extend(schedules(needs.len, LARGEST_RADIX));
        }
        let mut orders = Vec::from_iter(lists.iter().flat_map(|list| with_each_first(list)));
        orders.sort_unstable_by(|a, b| b.cmp(a));
        orders.dedup();

        let (mut line_counts, mut found) = (line_counts(needs, target), Vec::new());
        // Only butterflies of different lines can share a last stage's twiddles.
        if line_counts == [1] && target.exchanges_whole(2 * needs.len) {
            line_counts.push(2);
        }
        for (order, radices) in orders.iter().enumerate() {
            let conflicts = radices[0].is_multiple_of(2) && !radices[0].is_multiple_of(16);
            let penalty = if conflicts { CONFLICT_PENALTY } else { 1.0 };
            for &lines in &line_counts {
                let points = lines * needs.len;
                for invocations in sizes_by_columns(radices, points, target) {
                    let held = most_held(radices, points, invocations);
                    let fits = held * target.complex_bytes() <= MOST_HELD_BYTES;
                    if fits && !is_crowded(held, invocations, target) {
                        let cost = penalty * cost(radices, lines, invocations, target);
                        found.push((cost, order, lines, invocations));
                    }
                }
            }
        }
        found.retain(|found| found.0 <= MOST_DEARER * self.cost);
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.into_iter().map(move |(cost, order, lines, invocations)| Self {
            radices: orders[order].clone(),
            lines,
            invocations,
            cost,
        })
    }
}

/// Each of the falling `radices` first, and then the others falling or rising.
fn with_each_first(radices: &[u64]) -> impl Iterator<Item = Vec<u64>> {
    (0..radices.len()).flat_map(|first| {
        let mut falling = radices.to_vec();
        falling[..=first].rotate_right(1);
        let mut rising = falling.clone();
        rising[1..].reverse();
        [falling, rising]
    })
}

fn line_counts(needs: &TileNeeds, target: &Target) -> Vec<u64> {
    let tuning = &target.tuning;
    let enough = 2 * u64::from(tuning.invocations) * u64::from(tuning.points);
    let most = (enough.min(target.tile_points()) / needs.len).max(1);
    let across = [needs.source, needs.target].into_iter().filter(|edge| edge.across);
    match across.map(|edge| target.lines_across(needs.len, edge.element_bytes)).max() {
        Some(least) => (least.ilog2()..=most.max(least).ilog2()).map(|bits| 1 << bits).collect(),
        None => (1..=most).filter(|lines| *lines <= 16 || lines.is_power_of_two()).collect(),
    }
}

/// The numbers of invocations with which one stage's butterflies fill a whole number of rounds.
fn sizes(radices: &[u64], points: u64, target: &Target) -> impl Iterator<Item = u64> {
    radices.iter().flat_map(move |&radix| {
        (1..=64 / radix)
            .map(move |rounds| (points / radix).div_ceil(rounds).min(target.invocations()))
    })
}

/// Those, and each rounded up to a multiple of each stage's columns of twiddles.
fn sizes_by_columns(radices: &[u64], points: u64, target: &Target) -> Vec<u64> {
    let mut all = Vec::new();
    for stage in 0..radices.len() {
        let columns = radices[..stage].iter().product();
        all.extend(sizes(radices, points, target).map(|size| size.next_multiple_of(columns)));
    }
    all.retain(|&size| size <= target.invocations());
    all.sort_unstable();
    all.dedup();
    all
}

/// The points that an invocation holds in a stage of `radix`.
fn held(radix: u64, points: u64, invocations: u64) -> u64 {
    (points / radix).div_ceil(invocations) * radix
}

fn most_held(radices: &[u64], points: u64, invocations: u64) -> u64 {
    radices.iter().map(|&radix| held(radix, points, invocations)).max().unwrap_or(1)
}

/// Whether the workgroup's size takes registers from invocations that need them for `held` points.
fn is_crowded(held: u64, invocations: u64, target: &Target) -> bool {
    /// A point's two parts, its share of the twiddles and addresses, and what a compiler wastes.
    const REALS_A_POINT: u64 = 6;
    let own = target.reals_in_registers(invocations);
    own < target.reals_in_registers(1) && own < Some(REALS_A_POINT * held)
}

/// Instructions per point, idle lanes included, with penalties for leaving the tuned shape.
fn cost(radices: &[u64], lines: u64, invocations: u64, target: &Target) -> f32 {
    let len: u64 = radices.iter().product();
    let points = lines * len;
    let issued = |&radix: &u64| held(radix, points, invocations) as f32 * stage_cost(radix);
    let issued: f32 = radices.iter().map(issued).sum();
    let work = issued * invocations.next_multiple_of(LANES) as f32 / points as f32;

    let most_held = most_held(radices, points, invocations);
    let fullness = (most_held as f32 / target.tuning.points as f32).log2();
    // Too many points spill registers or cost occupancy; too few leave memory idle.
    let registers = if fullness > 0.0 { 0.5 * fullness } else { -0.05 * fullness };
    let size = (invocations as f32 / target.tuning.invocations as f32).log2().abs();
    let spill = if most_held > MOST_IN_REGISTERS {
        SPILL_PENALTY
    } else if is_crowded(most_held, invocations, target) {
        CROWDING_PENALTY
    } else {
        1.0
    };
    let run = len / radices.iter().max().unwrap_or(&1) * target.complex_bytes();
    let short_runs = 1.0 + 0.03 * (FULL_RUN_BYTES as f32 / run as f32).log2().max(0.0);
    short_runs * (work * spill * (1.0 + registers + 0.06 * size))
}
