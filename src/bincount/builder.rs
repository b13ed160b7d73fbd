//! Describing and building a bincount.

use std::marker::PhantomData;
use std::ops::RangeInclusive;

use super::bins::Bins;
use super::operation::{Bincount, Counts};
use super::plan::Plan;
use super::problem::{Options, Summation};
use super::texture::{TexelMap, TextureHistogramBuilder};
use super::weight::{BinIndex, Weight};
use crate::device::{Device, Result};
use crate::tile::{Operator, Shape};
use crate::types::{Texel, Texture};

/// The description of a [`Bincount`].
#[derive(Clone, Debug)]
#[must_use]
pub struct BincountBuilder<V, W = Counts> {
    pub(super) options: Options,
    types: PhantomData<fn(V, W)>,
}

impl Bincount<()> {
    /// Counts each of the values `0..bins`.
    pub fn values<V: BinIndex>(bins: u64) -> BincountBuilder<V> {
        let value_bytes = size_of::<V>() as u64;
        BincountBuilder::new(Bins { count: bins, range: None, clamp: false, value_bytes })
    }

    /// Counts floats in `bins` equal parts of `range`. The last bin includes the range's end.
    pub fn floats(range: RangeInclusive<f32>, bins: u64) -> BincountBuilder<f32> {
        let range = Some([*range.start(), *range.end()]);
        BincountBuilder::new(Bins { count: bins, range, clamp: false, value_bytes: 4 })
    }
}

impl<V> BincountBuilder<V> {
    fn new(bins: Bins) -> Self {
        let summation = Summation::default();
        let options = Options {
            bins,
            accumulate: false,
            shape: Shape::Whole,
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
        self.options.shape = self.options.shape.with_rows(len);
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
        let plan = device.or_addressed(&|device| Plan::new(device, self.options))?;
        Ok(Bincount { plan: plan.into(), types: PhantomData })
    }
}
