//! Describing and building a bincount.

use std::marker::PhantomData;
use std::ops::RangeInclusive;

use bytemuck::Pod;

use super::bins::Bins;
use super::clear::Clear;
use super::input_order::InputOrder;
use super::order_free::OrderFree;
use super::pass::{Pass, Step};
use super::{Bincount, Counts, Method, PER_BIN_WORKGROUP, Problem, TexelMap};
use crate::device::ensure;
use crate::record::{ScratchLayout, check_binding, check_max_len, check_workgroups};
use crate::tile::{Format, Kind, Sealed, Workspace};
use crate::{Device, Number, Operator, Result, Texel, Texture, TextureHistogramBuilder};

/// `u32` or `i32`: a value that is its own bin.
pub trait BinIndex: Number {}

impl BinIndex for u32 {}
impl BinIndex for i32 {}

/// A [`Number`], or a [`Half`](crate::Half), whose sums are `f32`.
pub trait Weight: Pod + sealed::Weight {
    /// What a bin holds.
    type Sum: Number;
}

mod sealed {
    pub trait Weight {
        const WEIGHT: crate::tile::Format;
    }
}

impl<N: Number> Weight for N {
    type Sum = N;
}

impl<N: Number> sealed::Weight for N {
    const WEIGHT: Format = N::FORMAT;
}

macro_rules! half_weights {
    ($($half:ty),*) => {$(
        impl Weight for $half {
            type Sum = f32;
        }

        impl sealed::Weight for $half {
            const WEIGHT: Format = f32::FORMAT.stored_as::<$half>();
        }
    )*};
}
half_weights!(crate::F16, crate::Bf16);

/// How float weights are added. Both ways give the same bits on every run and every device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Summation {
    /// Each bin equals the plain CPU loop, bit for bit.
    #[default]
    InputOrder,
    /// Each bin has the same bits for any permutation of the input. It needs no sort, and is closer
    /// to the exact sum.
    OrderFree,
}

/// The description of a [`Bincount`].
#[derive(Clone, Debug)]
#[must_use]
pub struct BincountBuilder<V, W = Counts> {
    pub(crate) options: Options,
    types: PhantomData<fn(V, W)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    pub(super) bins: Bins,
    pub(super) accumulate: bool,
    pub rows: u64,
    pub row_len: Option<u64>,
    pub width: u64,
    weights: Option<Format>,
    summation: Summation,
    max_len: Option<u64>,
}

impl Bincount<()> {
    /// Counts each of the values `0..bins`.
    pub fn values<V: BinIndex>(bins: u64) -> BincountBuilder<V> {
        BincountBuilder::new(Bins { count: bins, range: None, clamp: false })
    }

    /// Counts floats in `bins` equal parts of `range`. The last bin includes the range's end.
    pub fn floats(range: RangeInclusive<f32>, bins: u64) -> BincountBuilder<f32> {
        let range = Some([*range.start(), *range.end()]);
        BincountBuilder::new(Bins { count: bins, range, clamp: false })
    }
}

impl<V> BincountBuilder<V> {
    fn new(bins: Bins) -> Self {
        let summation = Summation::default();
        let options = Options {
            bins,
            accumulate: false,
            rows: 1,
            row_len: None,
            width: 1,
            weights: None,
            summation,
            max_len: None,
        };
        Self { options, types: PhantomData }
    }

    /// Adds a weight for each value in place of one. Integers wrap. No type needs a device feature.
    pub fn weights<W: Weight>(self) -> BincountBuilder<V, W> {
        let options = Options { weights: Some(W::WEIGHT), ..self.options };
        BincountBuilder { options, types: PhantomData }
    }
}

impl<V, W: Weight> BincountBuilder<V, W> {
    /// Gives each value a row of this many weights, and each bin a row of as many sums, as
    /// PyTorch's `index_add` does. Lengths still count values.
    pub fn width(mut self, width: u64) -> Self {
        self.options.width = width;
        self
    }
}

impl<W> BincountBuilder<f32, W> {
    /// Puts values outside the range, infinities too, in the first or last bin. NaN is still
    /// ignored.
    pub fn clamp(mut self) -> Self {
        self.options.bins.clamp = true;
        self
    }
}

impl BincountBuilder<f32> {
    /// Takes the values from a texture, each texel through `map`.
    pub fn texture<T: Texel>(self, map: TexelMap) -> TextureHistogramBuilder<T> {
        TextureHistogramBuilder::new(self.options, map, None)
    }

    /// The same with a custom map.
    ///
    /// # Safety
    /// As for [`Scan::custom`](crate::Scan::custom).
    pub unsafe fn texture_with<T: Texel, P>(
        self,
        map: Operator<Texture<T>, f32, P>,
    ) -> TextureHistogramBuilder<T, P> {
        TextureHistogramBuilder::new(self.options, TexelMap::Red, Some(map.kernels))
    }
}

impl<V, W> BincountBuilder<V, W> {
    /// How float weights are added. The default is [`Summation::InputOrder`].
    pub fn summation(mut self, summation: Summation) -> Self {
        self.options.summation = summation;
        self
    }

    /// Gives each run of `len` values bins of its own; the last run may be shorter. The output has
    /// the bins of every row that `max_len` allows.
    pub fn row_len(mut self, len: u64) -> Self {
        (self.options.rows, self.options.row_len) = (1, Some(len));
        self
    }

    /// The older form of [`row_len`](Self::row_len), which it replaces: splits the input into this
    /// many equal rows. Lengths, and `max_len`, then count the values of one row.
    pub fn rows(mut self, rows: u64) -> Self {
        (self.options.rows, self.options.row_len) = (rows, None);
        self
    }

    /// Adds to the output and to the count of ignored values, in place of overwriting them.
    pub fn accumulate(mut self) -> Self {
        self.options.accumulate = true;
        self
    }

    /// The most values that it will be recorded for. Required.
    pub fn max_len(mut self, len: u64) -> Self {
        self.options.max_len = Some(len);
        self
    }

    /// Compiles the pipelines.
    pub fn build(self, device: &Device) -> Result<Bincount<V, W>> {
        let Options { weights, summation, .. } = self.options;
        let problem = self.options.check(device)?;
        let mut layout = ScratchLayout::new(device);
        let method = match (weights.map(|format| format.kind), summation) {
            (Some(Kind::Float), Summation::InputOrder) => {
                Method::InputOrder(Box::new(InputOrder::new(device, &mut layout, problem)?))
            }
            (Some(Kind::Float), Summation::OrderFree) => {
                Method::OrderFree(Box::new(OrderFree::new(device, &mut layout, problem)?))
            }
            (kind, _) => {
                let step = if kind.is_some() { Step::Integer } else { Step::Count };
                Method::Atomic(Box::new(Pass::new(device, &mut layout, problem, step)?))
            }
        };
        Ok(Bincount {
            clear: Clear::new(device, 8 * u64::from(problem.outputs()))?,
            unwanted_count: layout.region("the ignored values", 4)?,
            method: method.into(),
            problem,
            workspace: Workspace::new("bincount", layout)?,
            types: PhantomData,
        })
    }
}

impl Options {
    fn check(self, device: &Device) -> Result<Problem> {
        let Self { bins, accumulate, .. } = self;
        ensure!(self.row_len != Some(0), InvalidArgument, "a row must hold at least one value");
        let capacity = self.max_len.unwrap_or(0);
        let row_len = self.row_len.map(|len| len.min(capacity).max(1));
        let rows = row_len.map_or(self.rows, |len| capacity.div_ceil(len).max(1));
        let range = bins.check()?;
        ensure!(rows > 0, InvalidArgument, "there must be at least one row");
        let format = self.weights.unwrap_or(Format::UNUSED);
        ensure!(self.width > 0, InvalidArgument, "a value must have at least one weight");
        let all_bins = bins.count.saturating_mul(rows).saturating_mul(self.width);
        let bytes = format.sum_bytes().into();
        let mut name = format!("{} bins", bins.count);
        if self.width > 1 {
            name += &format!(" of width {}", self.width);
        }
        if rows > 1 {
            name += &format!(" in each of {rows} rows");
        }
        check_binding(device, &name, all_bins.saturating_mul(bytes))?;
        if format.is_float() {
            check_workgroups(device.limits(), all_bins.div_ceil(PER_BIN_WORKGROUP.into()))?;
        }
        let elements = self.max_len.map(|len| row_len.unwrap_or(len).saturating_mul(rows));
        let elements = check_max_len(device, "bincount", elements, bytes * self.width)?;
        let in_order = format.is_float() && self.summation == Summation::InputOrder;
        let (terms_each, columns) =
            if in_order { (1, self.width as u32) } else { (self.width as u32, 1) };
        Ok(Problem {
            max_len: elements / rows as u32 * terms_each,
            bins: bins.count as u32 * terms_each,
            rows: rows as u32,
            row_len: row_len.unwrap_or(0) as u32 * terms_each,
            capacity: capacity as u32,
            range,
            values: bins.values(),
            kind: format.kind as u32,
            wide: format.wide,
            weight_bytes: self.weights.map_or(0, |format| format.stored_bytes().into()),
            storage: format.storage,
            terms_each,
            columns,
            accumulate,
        })
    }
}
