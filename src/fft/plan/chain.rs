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

use super::link::Link;
use super::pass::{Format, Pass, Side};
use super::planner::Planner;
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
    /// The source's extents. Those of the other axes are the target's too.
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
        self.link(len, [columns, blocks], side, side)
    }

    /// With nothing between its load and its store but the transform.
    pub fn link(&self, len: u64, counts: [u64; 2], source: Side, target: Side) -> Link {
        Link {
            axis: self.axis,
            extents: with_extent(self.extents, self.axis, self.len()),
            len,
            counts,
            covered: None,
            source,
            target,
            spectrum: None,
            chirp: self.chirp,
            real: self.real,
            overlap: None,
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
        Link { spectrum, ..self.link(len, counts, source, target) }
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
        links.iter().map(|link| self.pass(link)).collect()
    }
}
