//! The workgroup of a pass: its lines, its invocations and its stages.

use std::ops::RangeInclusive;

use super::banks::{BANK_ROW_BYTES, Exchange};
use super::radix::{MAX_STAGES, is_large_prime};
use super::shape::{Edge, FULL_RUN_BYTES, Shape, TileNeeds};
use super::stage::Stage;
use super::target::Target;
use super::trig_stages::TrigStages;

/// With the load and the store of a point, so many twiddles make 2.5 memory accesses.
const FEW_TWIDDLES_A_POINT: f32 = 0.5;
/// The lines that leave their cheapest shape for that. In another, a shorter one may need one more
/// exchange, and a longer one may spill.
const RESHAPED: RangeInclusive<u64> = 256..=4096;
/// A tile of columns is wide, so it fills the registers sooner than one of rows. Where an invocation
/// holds more than this, saving loads of twiddles made it spill on AMD's GCN, Apple and Adreno.
const ROOMY_COLUMN_BYTES: u64 = 192;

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
    pub trig: TrigStages,
    /// Whether real and imaginary parts are exchanged in turn, and the slots that this takes.
    pub split: bool,
    pub slots: u64,
    pub twiddle_step: u32,
    /// Whether the kernel spends instructions to stay within few registers. See `stage.glsl`.
    pub saves_registers: bool,
    /// Whether registers may be spent on loading fewer twiddles.
    roomy: bool,
}

impl Tile {
    pub(super) fn new(needs: &TileNeeds, target: &Target) -> Option<Self> {
        let cheapest = Shape::cheapest(needs, target)?;
        let mut tile = Self::unpadded(needs, &cheapest, target)?;
        // The other passes' own tables decide the order of their radices.
        let is_plain = !(needs.round_trip || needs.source.twiddled || needs.target.twiddled);
        let may_reshape = is_plain && tile.twiddle_step == 0 && RESHAPED.contains(&tile.len);
        let mut most_slots = u64::MAX;
        if may_reshape && !tile.loads_few_twiddles() {
            let others = cheapest.alternatives(needs, target);
            let mut others = others.filter_map(|shape| Self::unpadded(needs, &shape, target));
            if let Some(other) = others.find(|other| other.roomy && other.loads_few_twiddles()) {
                // The estimate knows nothing of padding, which for some first radices could take
                // half as much shared memory again.
                let points = other.lines * other.len;
                (tile, most_slots) = (other, points + points / 4);
            }
        }
        tile.pad_exchanges(target, most_slots);
        let available = target.reals_in_registers(tile.invocations);
        tile.saves_registers = available.is_some_and(|reals| tile.reals_wanted(needs) > reals);
        Some(tile)
    }

    /// About the most real numbers that Mesa's compilers keep in an invocation's registers, if left
    /// to themselves: the points, their addresses, and the tables' entries for later stages.
    fn reals_wanted(&self, needs: &TileNeeds) -> u64 {
        let for_turn = if self.back.is_empty() { 0 } else { 2 };
        // A round trip may keep a pair's twiddle and its chirp from the load to the store.
        let for_pairs = if needs.turns_pairs { 1 + 2 * for_turn } else { 0 };
        let a_point = 6 + u64::from(self.split) + for_turn + for_pairs;
        let radices = self.stages.iter().map(|stage| stage.radix);
        let for_prime = radices.filter(|&radix| is_large_prime(radix)).max().unwrap_or(0);
        a_point * self.held() + for_prime
    }

    /// Chooses the paddings, and whether its points are exchanged whole. With them it
    /// takes at most `most_slots`, which is no fewer than its points.
    fn pad_exchanges(&mut self, target: &Target, most_slots: u64) {
        self.split = !target.exchanges_whole(self.lines * self.len);
        let slot_bytes = if self.split { target.real_bytes } else { target.complex_bytes() };
        let exchange = Exchange {
            len: self.len,
            lines: self.lines,
            banks: BANK_ROW_BYTES / slot_bytes,
            slots: most_slots.min(target.exchange_bytes() / slot_bytes),
        };

        let mut slots = 0;
        if let (Some(fetch), Some(first)) = (self.trig.couple_fetch, self.stages.first_mut()) {
            slots = exchange.pad(&Stage { radix: 1, ..fetch }, first);
        }
        let mut previous = None;
        for run in [&mut self.stages, &mut self.back] {
            // No other exchange leads to the first stage of either direction.
            for (index, stage) in run.iter_mut().enumerate() {
                if let Some(from) = previous.filter(|_| index > 0) {
                    slots = slots.max(exchange.pad(&from, stage));
                }
                previous = Some(*stage);
            }
        }
        if let (Some(from), Some(delivery)) = (
            previous,
            self.delivery
                .as_mut()
                .or(self.trig.couple_delivery.as_mut())
                .or(self.trig.real_delivery.as_mut()),
        ) {
            slots = slots.max(exchange.pad(&from, delivery));
        }
        self.slots = slots;
    }

    fn unpadded(needs: &TileNeeds, shape: &Shape, target: &Target) -> Option<Self> {
        let Shape { mut radices, lines, invocations, .. } = shape.clone();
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
        let trig = TrigStages::new(needs, shape, target);
        let delivery = match needs.mirror_pairs {
            _ if trig.real_delivery.or(trig.couple_delivery).is_some() => None,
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
        if trig.couple_fetch.is_none()
            && scattered(needs.source, first)
            && stages.len() < MAX_STAGES
        {
            stages.insert(0, stage(1, needs.source.live, 1, false));
        }

        let mut tile = Self {
            len,
            lines,
            invocations,
            stages,
            back,
            delivery,
            trig,
            split: false,
            slots: 0,
            twiddle_step: target.tuning.twiddle_step,
            saves_registers: false,
            roomy: false,
        };
        let crowded = inner && tile.held() * target.complex_bytes() > ROOMY_COLUMN_BYTES;
        // Long round trips spill on GCN if they keep twiddles.
        tile.roomy = !(crowded || needs.round_trip);
        Some(tile)
    }

    /// Whether an invocation has several butterflies with the same twiddles, and loads them once.
    pub fn keeps_twiddles(&self, stage: &Stage) -> bool {
        let period = stage.done * if stage.across { self.lines } else { 1 };
        let has_rounds = self.lines * stage.butterflies > self.invocations;
        self.roomy && has_rounds && self.invocations.is_multiple_of(period)
    }

    /// The twiddles that a workgroup's stages load.
    pub fn twiddle_loads(&self) -> u64 {
        let loads = |stage: &Stage| {
            let butterflies = self.lines * stage.butterflies;
            let loaders = if self.keeps_twiddles(stage) { self.invocations } else { butterflies };
            loaders * u64::from(stage.loaded_powers(self.twiddle_step).count_ones())
        };
        self.stages.iter().chain(&self.back).filter(|stage| stage.done > 1).map(loads).sum()
    }

    fn loads_few_twiddles(&self) -> bool {
        self.twiddle_loads() as f32 <= FEW_TWIDDLES_A_POINT * (self.lines * self.len) as f32
    }

    /// The most points that an invocation holds.
    pub fn held(&self) -> u64 {
        let held = |stage: &Stage| {
            (self.lines * stage.butterflies).div_ceil(self.invocations) * stage.radix
        };
        let others = [&self.delivery, &self.trig.couple_fetch, &self.trig.couple_delivery];
        self.stages.iter().chain(others.into_iter().flatten()).map(held).max().unwrap_or(1)
    }

    /// The stage that stores the results.
    pub fn last_stage(&self) -> Option<&Stage> {
        self.delivery.as_ref().or(self.back.last()).or(self.stages.last())
    }
}
