//! Shapes the workgroup of a pass: its lines, its invocations and its stages.

use super::banks::pad_exchanges;
use super::radix::{MAX_STAGES, schedules, stage_cost};
use super::target::Target;

/// Invocations are scheduled in groups of about this many, full or not.
const LANES: u64 = 32;
/// Memory serves a run of this many bytes at its full speed.
const FULL_RUN_BYTES: u64 = 128;
/// The points of 256 bytes. Mesa's Apple compiler keeps a longer array in memory.
pub(super) const MOST_IN_REGISTERS: u64 = 32;
/// How many times its work a shape counts for if it holds more, so that any other shape wins.
const SPILL_PENALTY: f32 = 10.0;

/// One set of butterflies, and the exchange that leads to it. See `glsl/fft/stage.glsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stage {
    pub radix: u64,
    /// Butterflies of one line.
    pub butterflies: u64,
    /// The length of the sub-transforms that earlier stages have finished.
    pub done: u64,
    pub across: bool,
    pub block_pad: u64,
    pub line_pad: u64,
}

impl Stage {
    /// The kernel computes a butterfly as a grid with this many rows. Both they and the columns are
    /// lengths that it transforms directly: 1, 2, 4, a prime, or 8 columns.
    pub fn rows(&self) -> u64 {
        match self.radix {
            ..=5 | 8 => 1,
            24 => 3,
            radix => [4, 3, 5, 2].into_iter().find(|&rows| radix.is_multiple_of(rows)).unwrap_or(1),
        }
    }

    /// Bit r is set if a butterfly loads its twiddle's power r. It multiplies for each other one.
    /// A `step` takes the powers below it and its multiples, and 0 takes about one in four.
    pub fn loaded_powers(&self, step: u32) -> u32 {
        /// Each power and the least radix that loads it. No other choice of so few has much less
        /// error: about 6e-8 in f32, where a step of 4 has 4e-8.
        const FEWEST: [(u64, u64); 4] = [(1, 2), (3, 5), (7, 13), (15, 24)];
        // A step past half the radix would save no load.
        let is_loaded = |&power: &u64| match self.radix.div_ceil(2).min(step.into()) {
            0 => FEWEST.iter().any(|&(loaded, least)| power == loaded && self.radix >= least),
            step => power < step || power.is_multiple_of(step),
        };
        (1..self.radix).filter(is_loaded).map(|power| 1 << power).sum()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Tile {
    pub len: u64,
    pub lines: u64,
    pub invocations: u64,
    /// Starts with a stage of radix 1 where the loads would otherwise be scattered.
    pub stages: Vec<Stage>,
    /// The way back of a round trip, from the turn on. The turn repeats the last of `stages`.
    pub back: Vec<Stage>,
    pub delivery: Option<Stage>,
    /// Whether real and imaginary parts are exchanged in turn, and the slots that this takes.
    pub split: bool,
    pub slots: u64,
    pub twiddle_step: u32,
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
}

impl Tile {
    pub(super) fn new(needs: &TileNeeds, target: &Target) -> Option<Self> {
        let (mut radices, lines, invocations) = cheapest_shape(needs, target)?;
        // A short round trip meets memory in its first radix, whose runs are longest if it is
        // least.
        let short = needs.len * needs.source.element_bytes < FULL_RUN_BYTES * radices.first()?;
        if needs.target.twiddled || (needs.round_trip && short && !needs.source.across) {
            radices.reverse();
        }
        let len = needs.len;
        let (&first, &last) = (radices.first()?, radices.last()?);
        let scattered = |edge: Edge, radix: u64| {
            let run = len / radix * edge.element_bytes;
            len > 1 && !edge.across && !edge.twiddled && run < target.tuning.shortest_run.into()
        };
        // Lanes that run across lines share their twiddles, so the inner stages prefer that.
        let inner = needs.source.across || needs.target.across;
        let stage = |radix, butterflies, done, across| Stage {
            radix,
            butterflies,
            done,
            across,
            block_pad: 0,
            line_pad: 0,
        };
        let run = |radices: &mut dyn Iterator<Item = &u64>| -> Vec<Stage> {
            let mut done = 1;
            let next = |&radix: &u64| {
                done *= radix;
                stage(radix, len / radix, done / radix, inner)
            };
            radices.map(next).collect()
        };

        let mut stages = run(&mut radices.iter());
        let mut back = if needs.round_trip { run(&mut radices.iter().rev()) } else { Vec::new() };
        let delivery = match needs.mirror_pairs {
            Some(pairs) => Some(stage(2, pairs, 1, needs.target.across)),
            None => scattered(needs.target, if needs.round_trip { first } else { last })
                .then(|| stage(1, needs.target.live, 1, false)),
        };
        // A lone stage gives each invocation a whole line, so that both orders are the same.
        if radices.len() > 1 {
            stages.first_mut()?.across = needs.source.across;
            let end = if needs.round_trip { back.last_mut() } else { stages.last_mut() };
            end?.across = needs.target.across;
        }
        if scattered(needs.source, first) && stages.len() < MAX_STAGES {
            stages.insert(0, stage(1, needs.source.live, 1, false));
        }

        let mut tile = Self {
            len,
            lines,
            invocations,
            stages,
            back,
            delivery,
            split: false,
            slots: 0,
            twiddle_step: target.tuning.twiddle_step,
        };
        pad_exchanges(&mut tile, target);
        Some(tile)
    }

    /// The most points that an invocation holds.
    pub fn held(&self) -> u64 {
        let held = |stage: &Stage| {
            (self.lines * stage.butterflies).div_ceil(self.invocations) * stage.radix
        };
        self.stages.iter().chain(&self.delivery).map(held).max().unwrap_or(1)
    }

    /// The stage that stores the results.
    pub fn last_stage(&self) -> Option<&Stage> {
        self.delivery.as_ref().or(self.back.last()).or(self.stages.last())
    }
}

/// The radices, lines and invocations that waste least.
fn cheapest_shape(needs: &TileNeeds, target: &Target) -> Option<(Vec<u64>, u64, u64)> {
    let (mut best, mut least_cost) = (None, f32::INFINITY);
    let line_counts = line_counts(needs, target);
    for radices in schedules(needs.len, target.tuning.max_radix.into()) {
        let run = needs.len / radices.first()? * target.complex_bytes();
        let short_runs = 1.0 + 0.03 * (FULL_RUN_BYTES as f32 / run as f32).log2().max(0.0);
        for &lines in &line_counts {
            let points = lines * needs.len;
            for &radix in &radices {
                // One stage decides the size: its butterflies fill a whole number of rounds.
                for rounds in 1..=(64 / radix) {
                    let invocations = (points / radix).div_ceil(rounds).min(target.invocations());
                    let cost = short_runs * shape_cost(&radices, points, invocations, target);
                    if cost < least_cost {
                        (best, least_cost) = (Some((radices.clone(), lines, invocations)), cost);
                    }
                }
            }
        }
    }
    best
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

/// Instructions per point, idle lanes included, with penalties for leaving the tuned shape.
fn shape_cost(radices: &[u64], points: u64, invocations: u64, target: &Target) -> f32 {
    let held = |radix: u64| (points / radix).div_ceil(invocations) * radix;
    let issued: f32 = radices.iter().map(|&radix| held(radix) as f32 * stage_cost(radix)).sum();
    let work = issued * invocations.next_multiple_of(LANES) as f32 / points as f32;

    let most_held = radices.iter().map(|&radix| held(radix)).max().unwrap_or(1);
    let fullness = (most_held as f32 / target.tuning.points as f32).log2();
    // Too many points spill registers or cost occupancy; too few leave memory idle.
    let registers = if fullness > 0.0 { 0.5 * fullness } else { -0.05 * fullness };
    let size = (invocations as f32 / target.tuning.invocations as f32).log2().abs();
    let spill = if most_held > MOST_IN_REGISTERS { SPILL_PENALTY } else { 1.0 };
    work * spill * (1.0 + registers + 0.06 * size)
}
