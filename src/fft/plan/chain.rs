//! Turns one axis and its factors into passes.
//!
//! A long axis is a matrix. Column passes descend from the first factor, each transforming in
//! place and applying the twiddles for the next; then one pass transforms the rows, whose results
//! lie in digit-reversed order; and column passes ascend by the same steps backwards.
//!
//! # A worked plan
//!
//! Bluestein pads 65,537 points to 131,072, with the factors 64 and 2,048 and the route
//! `RoundTrip`. Position `p` is row `p / 2048`, column `p % 2048` of the matrix.
//!
//! | link | lines | from | to |
//! |---|---|---|---|
//! | descent | 2,048 columns of 64, whose points are 2,048 apart | the input, times the chirp | scratch, times the twiddles |
//! | rows | 64 rows of 2,048: there, times the filter, and back | scratch | scratch |
//! | ascent | the same columns | scratch, times the twiddles | the output, times the chirp |
//!
//! # Words
//!
//! - A **link** is a pass's lines and its two sides, before it has a tile and tables.
//! - A **seam** cuts the scratch between the passes in two bindings, where one cannot hold it. Above,
//!   rows 0 to 31 would be *near* and the rest *far*, and the row pass would run once on each part.
//! - **Tangled**: a real signal of even length runs at half its length, with each two samples as one
//!   complex point. That result mixes the spectra of the even and the odd samples. The side that has the
//!   true half spectrum untangles it, from each point and its mirror image.
//! - **Halved**: a long real signal's first column pass gives rows that mirror each other, so only the
//!   lower half of them go on.
//! - **Doubled**: on the way back to a real signal, each of those rows stands for its missing mirror image
//!   too. Only the real part is wanted, so it just counts twice.

use super::pass::{Digit, Format, Held, Pass, Side, TableOffsets, other_axes};
use super::planner::{Planner, too_long};
use super::shape::{Edge, TileNeeds};
use super::tables::Table;
use super::tile::Tile;
use super::view::{Extents, Place, View, with_extent};
use crate::device::Result;

/// What the row pass does, and so which column passes surround it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Route {
    /// Descend; the rows put their results in natural order.
    Scatter,
    /// The rows take their points from natural order; ascend.
    Gather,
    /// Descend; the rows leave their results where they are. This makes a spectrum for `RoundTrip`.
    Scrambled,
    /// Descend; the rows go there, are multiplied by the spectrum, and come back; ascend.
    RoundTrip(View),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Chain<'a> {
    pub axis: usize,
    /// The source's extents. Those of the two other axes are the target's too.
    pub extents: Extents,
    pub factors: &'a [u64],
    pub route: Route,
    pub source: Side,
    pub target: Side,
    /// The length of the real signal, and its rows, if the source or the target is a half spectrum.
    pub real: (u64, u64),
    /// The signal is real, so half of the first factor's results are the mirror image of the rest.
    pub halved: bool,
    /// Where Bluestein's chirp is, if a side has one.
    pub chirp: Option<Place>,
    /// What lies between the passes takes two bindings.
    pub seamed: bool,
}

/// What differs between the passes of a chain.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub len: u64,
    /// The counts of the low and the high digit.
    pub counts: [u64; 2],
    /// The counts that the dispatch covers, if it keeps to one side of a seam.
    pub covered: Option<[u64; 2]>,
    pub source: Side,
    pub target: Side,
    pub spectrum: Option<View>,
    pub real: (u64, u64),
}

/// The rows of the first factor that a chain computes.
pub(super) fn kept_rows(factors: &[u64], halved: bool) -> u64 {
    match factors {
        [first, _, ..] if halved => first / 2 + 1,
        _ => factors.first().copied().unwrap_or(1),
    }
}

impl Chain<'_> {
    pub fn len(&self) -> u64 {
        self.factors.iter().product()
    }

    /// The positions that lie between two passes.
    pub fn kept(&self) -> u64 {
        kept_rows(self.factors, self.halved) * self.factors.iter().skip(1).product::<u64>()
    }

    /// The pass over factor `level`, from `between` to `between`, without its twiddles.
    fn columns(&self, level: usize, between: Side) -> Link {
        let len = self.factors[level];
        let columns: u64 = self.factors[level + 1..].iter().product();
        let blocks = if level == 0 { 1 } else { self.kept() / (len * columns) };
        let side = between.steps([columns, 1, len * columns]);
        Link {
            len,
            counts: [columns, blocks],
            covered: None,
            source: side,
            target: side,
            spectrum: None,
            real: self.real,
        }
    }

    fn descent(&self, level: usize, between: Side) -> Link {
        let mut link = self.columns(level, between);
        link.target.twiddled = true;
        if level == 0 {
            link.source = self.source.steps(link.source.steps);
        }
        link
    }

    fn ascent(&self, level: usize, between: Side) -> Link {
        let mut link = self.columns(level, between);
        link.source.twiddled = true;
        if level == 0 {
            link.target = self.target.steps(link.target.steps);
            if self.halved {
                link.source.format = Format::Doubled;
                link.real = (self.len(), link.len);
            }
        }
        link
    }

    fn rows(&self, between: Side) -> Link {
        let (len, first, second) = match *self.factors {
            [first, second, len] => (len, first, second),
            [first, len] => (len, first, 1),
            _ => (self.len(), 1, 1),
        };
        let in_place = [1, second * len, len];
        let natural = [first * second, 1, first];
        let long = self.factors.len() > 1;
        let inner = |end: Side| if long { between } else { end }.steps(in_place);
        let (source, target, spectrum) = match self.route {
            Route::Scatter => (inner(self.source), self.target.steps(natural), None),
            Route::Gather => (self.source.steps(natural), inner(self.target), None),
            Route::Scrambled => (inner(self.source), self.target.steps(in_place), None),
            Route::RoundTrip(spectrum) => (inner(self.source), inner(self.target), Some(spectrum)),
        };
        let counts = [if long { kept_rows(self.factors, self.halved) } else { 1 }, second];
        Link { len, counts, covered: None, source, target, spectrum, real: self.real }
    }
}

impl Planner<'_> {
    pub(super) fn chain(&mut self, chain: &Chain<'_>) -> Result<Vec<Pass>> {
        // STEP 1: find where the data lie between the passes. A single pass needs no such place.
        let levels = chain.factors.len() - 1;
        let between = match chain.route {
            Route::Scrambled => chain.target.view,
            _ if levels == 0 => chain.target.view,
            _ => {
                let extents = with_extent(chain.extents, chain.axis, chain.stored());
                if chain.seamed {
                    self.scratch(Place::FarSplit, &chain.source.view, chain.extents, extents)?;
                }
                self.scratch(Place::Split, &chain.source.view, chain.extents, extents)?
            }
        };
        let between = Side { seam: chain.seam(), ..Side::new(between, chain.kept()) };

        // STEP 2: descend through all factors but the last. Only the first one's pass crosses a seam.
        let columns = |level, link| if level == 0 { vec![link] } else { chain.parts(link, 1) };
        let mut links = Vec::new();
        if !matches!(chain.route, Route::Gather) {
            links.extend(
                (0..levels).flat_map(|level| columns(level, chain.descent(level, between))),
            );
        }
        // STEP 3: transform the rows.
        links.extend(chain.parts(chain.rows(between), 0));
        // STEP 4: ascend through the same factors, backwards.
        if matches!(chain.route, Route::Gather | Route::RoundTrip(_)) {
            links.extend(
                (0..levels).rev().flat_map(|level| columns(level, chain.ascent(level, between))),
            );
        }
        // STEP 5: give each link its tile and its tables.
        links.iter().map(|link| self.pass(chain, link)).collect()
    }

    fn pass(&mut self, chain: &Chain<'_>, link: &Link) -> Result<Pass> {
        // STEP 1: a line's number has four digits: the two other axes, and the link's low and high one.
        // Find how far apart in memory the lines are that differ by one in each.
        let axis = chain.axis;
        let [a, b] = other_axes(axis);
        let counts = [chain.extents[a], chain.extents[b], link.counts[0], link.counts[1]];
        let gaps = |side: &Side| {
            let strides = side.view.strides;
            [strides[a], strides[b], side.steps[1] * strides[axis], side.steps[2] * strides[axis]]
        };
        let (source_gaps, target_gaps) = (gaps(&link.source), gaps(&link.target));

        // STEP 2: order the digits. The lines of a tile should be neighbours in memory, so the closest
        // digit runs fastest.
        let mut order = [0, 1, 2, 3];
        order.sort_by_key(|&digit| source_gaps[digit].min(target_gaps[digit]));
        let [low, high] = link.covered.unwrap_or(link.counts);
        let mut digits = [counts[0], counts[1], low, high].map(|count| Digit { period: 1, count });
        let mut period = 1;
        for digit in order {
            digits[digit].period = period;
            period *= digits[digit].count;
        }
        let fastest = order.into_iter().find(|&digit| counts[digit] > 1);
        let whole = with_extent(chain.extents, axis, chain.len());
        let batch_first =
            [link.source, link.target].iter().any(|side| side.view.batch_first(whole));

        // STEP 3: on each side, lanes run across the lines if those are closer than a line's points.
        let edge = |side: &Side, gaps: [u64; 4]| {
            let gap =
                fastest.filter(|_| !batch_first).map_or(side.view.distance, |digit| gaps[digit]);
            let per_point = if side.format == Format::Pairs { 2 } else { 1 };
            let across = gap < side.steps[0] * side.view.strides[axis] * per_point;
            let narrow = side.format == Format::Real || (across && side.format == Format::Pairs);
            let is_half = side.fused.held == Held::AsHalves;
            let real_bytes = if is_half { Held::HALF_BYTES } else { self.target.real_bytes };
            Edge {
                across,
                element_bytes: if narrow { real_bytes } else { 2 * real_bytes },
                live: side.end.div_ceil(per_point * side.steps[0]).min(link.len),
                twiddled: side.twiddled,
            }
        };
        // STEP 4: fit a tile to that, and place its twiddles.
        let needs = TileNeeds {
            len: link.len,
            source: edge(&link.source, source_gaps),
            target: edge(&link.target, target_gaps),
            round_trip: link.spectrum.is_some(),
            mirror_pairs: (link.target.format == Format::Tangled).then_some(link.real.0 / 4 + 1),
        };
        let tile = Tile::new(&needs, self.target).ok_or_else(|| too_long(chain.len()))?;
        Ok(Pass {
            axis,
            tables: self.tables(&tile, link),
            tile,
            source: link.source,
            target: link.target,
            spectrum: link.spectrum,
            chirp: chain.chirp.filter(|_| link.source.chirp || link.target.chirp),
            digits,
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
        TableOffsets {
            stage_twiddles,
            pass_twiddles: place(
                twiddled.map(|stage| Table::between_passes(stage, link.counts[0])),
            ),
            real_twiddles: place(tangled.then(|| Table::of_real_signal(link.real.0))),
        }
    }
}
