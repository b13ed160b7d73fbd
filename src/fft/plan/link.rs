//! Makes a pass of its lines and its two sides: orders the lines, fits a tile and places the tables.

use super::pass::{Digit, Format, Held, Pass, Side, TableOffsets};
use super::planner::{Planner, too_long};
use super::shape::{Edge, TileNeeds};
use super::tables::Table;
use super::tile::Tile;
use super::view::{Extents, Place, View, other_axes};
use crate::device::Result;

/// A pass before it has a tile and tables.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub axis: usize,
    /// With the whole length of the transform on `axis`.
    pub extents: Extents,
    /// The points of a line.
    pub len: u64,
    /// The counts of the low and the high digit.
    pub counts: [u64; 2],
    /// The counts that the dispatch covers, if it keeps to one side of a seam.
    pub covered: Option<[u64; 2]>,
    pub source: Side,
    pub target: Side,
    /// These four are as in a `Pass`.
    pub spectrum: Option<View>,
    pub chirp: Option<Place>,
    pub real: (u64, u64),
    pub overlap: Option<u64>,
}

impl Planner<'_> {
    pub(super) fn pass(&mut self, link: &Link) -> Result<Pass> {
        // STEP 1: a line's number has six digits: the other axes, and the link's low and high one.
        // Find how far apart in memory the lines are that differ by one in each.
        let (axis, others) = (link.axis, other_axes(link.axis));
        let with_counts = |[low, high]: [u64; 2]| {
            let [a, b, c, part] = others.map(|other| link.extents[other]);
            [a, b, c, part, low, high]
        };
        let gaps = |side: &Side| {
            let strides = side.view.strides;
            let [a, b, c, part] = others.map(|other| strides[other]);
            let [_, low, high] = side.steps.map(|step| step.saturating_mul(strides[axis]));
            [a, b, c, part, low, high]
        };
        let counts = with_counts(link.counts);
        let (source_gaps, target_gaps) = (gaps(&link.source), gaps(&link.target));

        // STEP 2: order the digits. The lines of a tile should be neighbours in memory, so the closest
        // digit runs fastest.
        let mut order = [0, 1, 2, 3, 4, 5];
        order.sort_by_key(|&digit| source_gaps[digit].min(target_gaps[digit]));
        let covered = with_counts(link.covered.unwrap_or(link.counts));
        let mut digits = covered.map(|count| Digit { period: 1, count });
        let mut period = 1;
        for digit in order {
            digits[digit].period = period;
            period *= digits[digit].count;
        }
        let fastest = order.into_iter().find(|&digit| counts[digit] > 1);
        let batch_first =
            [link.source, link.target].iter().any(|side| side.view.batch_first(link.extents));

        // STEP 3: on each side, lanes run across the lines if those are closer than a line's points.
        let edge = |side: &Side, gaps: [u64; 6]| {
            let gap =
                fastest.filter(|_| !batch_first).map_or(side.view.distance, |digit| gaps[digit]);
            let per_point = if side.format == Format::Pairs { 2 } else { 1 };
            let across = gap < side.view.strides[axis].saturating_mul(side.steps[0] * per_point);
            let narrow = side.parts() == 1 && (across || side.format != Format::Pairs);
            let is_half = side.fused.held == Held::AsHalves;
            let real_bytes = if is_half { Held::HALF_BYTES } else { self.target.real_bytes };
            let live = match link.overlap {
                Some(_) => link.len,
                None => side.end.div_ceil(per_point * side.steps[0]).min(link.len),
            };
            Edge {
                across,
                element_bytes: if narrow { real_bytes } else { 2 * real_bytes },
                live,
                twiddled: side.twiddled,
            }
        };
        // STEP 4: fit a tile to that, and place its twiddles.
        let Link { source, target, .. } = *link;
        let round_trip = link.spectrum.is_some();
        // Of the targets of cosine and sine transforms, these two put neighbouring points apart.
        let is_spread =
            matches!(target.format, Format::Pairs | Format::Complex) && target.steps[0] == 1;
        let needs = TileNeeds {
            len: link.len,
            source: edge(&source, source_gaps),
            target: edge(&target, target_gaps),
            round_trip,
            mirror_pairs: (target.format == Format::Tangled && target.trig.is_none())
                .then_some(link.real.0 / 4 + 1),
            turns_pairs: source.turns_pairs() || target.turns_pairs(),
            fetched_couples: source.couples().filter(|_| !round_trip),
            stored_couples: target.couples(),
            spread_reals: target.trig.filter(|_| is_spread).map(|trig| trig.len),
        };
        let tile = Tile::new(&needs, self.target).ok_or_else(|| too_long(link.extents[axis]))?;
        let [a, b, c, part, low, high] = digits;
        Ok(Pass {
            axis,
            tables: self.tables(&tile, link),
            tile,
            source,
            target,
            spectrum: link.spectrum,
            chirp: link.chirp.filter(|_| source.chirp || target.chirp),
            others: [a, b, c, part],
            factors: [low, high],
            overlap: link.overlap,
            batch_first,
            real_len: link.real.0,
            real_rows: link.real.1,
        })
    }

    fn tables(&mut self, tile: &Tile, link: &Link) -> TableOffsets {
        let roots = &mut self.plan.roots;
        let stages = tile.stages.iter().chain(&tile.back);
        let stage_twiddles = roots.place(stages.filter_map(Table::of_stage).collect());
        let mut place = |table: Option<Table>| table.map_or(0, |table| roots.place(vec![table]));
        let twiddled = match (link.source.twiddled, link.target.twiddled) {
            (true, _) => tile.stages.first(),
            (_, true) => tile.last_stage(),
            _ => None,
        };
        let tangled =
            link.source.format == Format::Tangled || link.target.format == Format::Tangled;
        let turned = [link.source, link.target].into_iter().find(Side::turns_pairs);
        TableOffsets {
            stage_twiddles,
            pass_twiddles: place(
                twiddled.map(|stage| Table::between_passes(stage, link.counts[0])),
            ),
            real_twiddles: place(tangled.then(|| Table::of_real_signal(link.real.0))),
            trig_twiddles: place(turned.and_then(|side| side.trig?.twiddles())),
        }
    }
}
