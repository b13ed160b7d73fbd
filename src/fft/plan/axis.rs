//! Chooses the algorithm for one axis: directly or by Bluestein, whole or as pairs of reals.

use super::chain::{Chain, Route};
use super::pass::{Format, Pass, Side};
use super::planned::Filter;
use super::planner::{Planner, too_long};
use super::split::{Split, Splitter};
use super::tables::Table;
use super::trig::Trig;
use super::view::{AXES, Extents, Place, View, with_extent};
use crate::device::Result;

/// A forward transform of `len` points along one axis. A side in `Format::Real` makes it a real
/// transform, whose other side is the half spectrum.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    pub axis: usize,
    pub len: u64,
    /// The source's extents.
    pub extents: Extents,
    pub source: Side,
    pub target: Side,
}

impl Axis {
    /// The Fourier transform that does `trig` along `axis`. Of the two sides, only the views, the scale
    /// and what is fused count.
    pub fn of_trig(trig: Trig, axis: usize, extents: Extents, source: Side, target: Side) -> Self {
        let samples = |end| (Format::Real, end);
        let half_spectrum = |len: u64| (Format::Complex, len / 2 + 1);
        let len = trig.fourier_len();
        let (from, to) = match trig.number {
            // The sine's signal starts with a zero.
            1 => (samples(trig.len + u64::from(trig.sine)), half_spectrum(len)),
            3 => (half_spectrum(len), samples(len)),
            _ if trig.is_even_type_4() => ((Format::Complex, len), (Format::Complex, len)),
            _ => (samples(len), half_spectrum(len)),
        };
        let side = |side: Side, (format, end)| Side { format, end, trig: Some(trig), ..side };
        Self { axis, len, extents, source: side(source, from), target: side(target, to) }
    }

    fn is_real(&self) -> bool {
        self.source.format.is_real() || self.target.format.is_real()
    }

    fn strided(&self) -> bool {
        [self.source, self.target].iter().any(|side| side.view.strided(self.axis, self.extents))
    }

    pub fn chain<'a>(&self, factors: &'a [u64], route: Route) -> Chain<'a> {
        Chain {
            axis: self.axis,
            extents: self.extents,
            factors,
            route,
            source: self.source,
            target: self.target,
            real: (self.len, 1),
            halved: false,
            chirp: None,
            seamed: false,
        }
    }

    /// The sides for a transform of half the length, on pairs of reals.
    fn paired<'a>(&self, mut chain: Chain<'a>) -> Chain<'a> {
        if self.source.format.is_real() {
            chain.source.format = Format::Pairs;
            chain.target.format = Format::Tangled;
        } else {
            chain.source = Side { end: self.len / 2, ..chain.source.format(Format::Tangled) };
            chain.target.format = Format::Pairs;
        }
        chain
    }

    /// The sides for a chain that reads or writes just the first half of the spectrum.
    fn truncated<'a>(&self, mut chain: Chain<'a>) -> Chain<'a> {
        if self.source.format.is_real() {
            chain.target.format = Format::Mirrored;
        } else if self.target.format.is_real() {
            chain.source.format = Format::Doubled;
            chain.real = (self.len, self.len);
        }
        chain
    }

    /// The sides for a long real transform, which computes half of the rows.
    fn halved<'a>(&self, mut chain: Chain<'a>) -> Chain<'a> {
        let mirrored = |side: Side| Side { end: self.len, ..side.format(Format::Mirrored) };
        if self.source.format.is_real() {
            chain.target = mirrored(chain.target);
        } else {
            chain.source = mirrored(chain.source);
            chain.route = Route::Gather;
        }
        Chain { halved: true, real: (self.len, chain.factors[0]), ..chain }
    }
}

impl Planner<'_> {
    pub(super) fn axis(&mut self, job: &Axis) -> Result<Vec<Pass>> {
        let half = (job.is_real() && job.len.is_multiple_of(2)).then_some(job.len / 2);

        let mut direct = Splitter::new(self.target, job.strided(), false);
        if let Some(split) = half.and_then(|half| direct.exact(half)).filter(Split::on_chip) {
            return self.chain(&job.paired(job.chain(&split.factors, Route::Scatter)));
        }
        if let Some(split) = direct.exact(job.len) {
            let chain = job.chain(&split.factors, Route::Scatter);
            let long_real = job.is_real() && !split.on_chip();
            return self.chain(&if long_real { job.halved(chain) } else { job.truncated(chain) });
        }

        let mut padded = Splitter::new(self.target, job.strided(), true);
        // The batch has no say in the length, or the result's bits would depend on the capacity.
        let fits = |split: &Split| {
            self.holds(&Chain { seamed: true, ..job.chain(&split.factors, Route::Scatter) }, 1)
        };
        let mut pad = |inputs: u64, outputs: u64| {
            // The chirp is even, so where the filter's two ends meet they may share a slot.
            padded.padded((inputs + outputs - 1 - u64::from(inputs == outputs)).max(1), fits)
        };
        if let Some(half) = half
            && let Some(split) = pad(half, half).filter(Split::on_chip)
        {
            let chain = job.paired(job.chain(&split.factors, Route::Scatter));
            return self.bluestein(chain, half, (half, half));
        }
        let counts = (job.source.end, job.target.end);
        let split = pad(counts.0, counts.1).ok_or_else(|| too_long(job.len))?;
        self.bluestein(job.truncated(job.chain(&split.factors, Route::Scatter)), job.len, counts)
    }

    /// The first `outputs` points of a transform of `len` points, as a convolution of its first
    /// `inputs` points with a chirp.
    fn bluestein(
        &mut self,
        mut chain: Chain<'_>,
        len: u64,
        (inputs, outputs): (u64, u64),
    ) -> Result<Vec<Pass>> {
        chain.seamed = !self.holds(&chain, self.items);
        let table = Table::Filter { len, padded: chain.len(), ahead: outputs, behind: inputs - 1 };
        let index = self.filter(table, Table::Chirp { len }, &chain)?;
        chain.route = Route::RoundTrip(filter_view(index, &chain));
        chain.chirp = Some(Place::Chirp(index));
        chain.source.chirp = true;
        chain.target.chirp = true;
        self.chain(&chain)
    }

    /// Adds the passes that turn a filter into its spectrum, in the order that `user` reads.
    /// Returns the filter's number.
    fn filter(&mut self, table: Table, chirp: Table, user: &Chain<'_>) -> Result<usize> {
        let (filters, near_len) = (&self.plan.filters, user.stored());
        let serves = |filter: &Filter| {
            filter.table == table && filter.factors == user.factors && filter.near_len == near_len
        };
        if let Some(known) = filters.iter().position(serves) {
            return Ok(known);
        }
        let (index, len) = (filters.len(), table.len());
        self.check_binding("Bluestein filter", near_len.max(chirp.len()))?;
        let source = Side { seam: user.seam(), ..Side::new(filter_view(index, user), len) };
        // The scale is that of the way back.
        let target = Side { scale: 1.0 / len as f64, ..source };
        let extents = with_extent([1; AXES], user.axis, len);
        let job = Axis { axis: user.axis, len, extents, source, target };
        let chain = Chain { seamed: user.seamed, ..job.chain(user.factors, Route::Scrambled) };
        let (mut passes, factors) = (self.chain(&chain)?, user.factors.to_vec());
        passes.iter_mut().for_each(Pass::load_every_twiddle);
        self.plan.filters.push(Filter { table, chirp, near_len, factors, passes });
        Ok(index)
    }
}

fn filter_view(index: usize, user: &Chain<'_>) -> View {
    let strides = with_extent([0; AXES], user.axis, 1);
    View { place: Place::Filter(index), strides, distance: user.len() }
}
