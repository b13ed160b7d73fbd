//! Bincounts of slices, and histograms of textures.

use bytemuck::Pod;

use super::builder::BincountBuilder;
use super::texture::TextureHistogramBuilder;
use super::weight::Weight;
use crate::device::{Error, Result, ensure};
use crate::gpu::{Buffer, Gpu};
use crate::record::Len;
use crate::types::{Texel, Texture};

/// What [`Gpu::bincount`] and its siblings give.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Binned<T> {
    /// The bins of each row in turn.
    pub bins: Vec<T>,
    /// The number of values that have no bin.
    pub ignored: u32,
}

impl Gpu {
    /// The counts of `values`.
    ///
    /// ```
    /// use vkprim::{Bincount, Gpu};
    ///
    /// let counted = Gpu::new()?.bincount(Bincount::values(3), &[1, -1, 3])?;
    /// assert_eq!((counted.bins, counted.ignored), (vec![0, 1, 0], 2));
    /// # Ok::<(), vkprim::Error>(())
    /// ```
    pub fn bincount<V: Pod>(
        &self,
        bincount: BincountBuilder<V>,
        values: &[V],
    ) -> Result<Binned<u32>> {
        let len = values.len() as u64;
        let bincount = bincount.max_len(len).build(self.device())?;
        let (values, scratch) = (self.upload(values)?, self.scratch(bincount.scratch())?);
        let (bins, ignored) = self.zeroed_bins(bincount.bins())?;
        self.run(|rec| {
            let (bins, ignored) = (bins.slice(), Some(ignored.slice()));
            bincount.record(rec, values.slice(), bins, ignored, Len::Host(len), scratch.slice())
        })?;
        self.read_bins(&bins, &ignored)
    }

    /// The sums of `weights` by the bins of `values`.
    ///
    /// ```
    /// use vkprim::{Bincount, Gpu};
    ///
    /// let by_bin = Bincount::values(2).weights();
    /// let summed = Gpu::new()?.bincount_weighted(by_bin, &[1, 1], &[0.1f64, 0.2])?;
    /// assert_eq!(summed.bins, [0.0, 0.1 + 0.2]);
    /// # Ok::<(), vkprim::Error>(())
    /// ```
    pub fn bincount_weighted<V: Pod, W: Weight>(
        &self,
        bincount: BincountBuilder<V, W>,
        values: &[V],
        weights: &[W],
    ) -> Result<Binned<W::Sum>> {
        let (count, given) = (values.len(), weights.len());
        let width = bincount.options.width;
        let each = if width == 1 { String::new() } else { format!(" of {width} weights each") };
        ensure!(
            (count as u64).checked_mul(width) == Some(given as u64),
            InvalidArgument,
            "there are {count} values{each} but {given} weights"
        );
        let len = count as u64;
        let bincount = bincount.max_len(len).build(self.device())?;
        let (values, weights) = (self.upload(values)?, self.upload(weights)?);
        let scratch = self.scratch(bincount.scratch())?;
        let (bins, ignored) = self.zeroed_bins(bincount.bins())?;
        self.run(|rec| {
            let (values, weights, len) = (values.slice(), weights.slice(), Len::Host(len));
            let (bins, ignored) = (bins.slice(), Some(ignored.slice()));
            bincount.record_weighted(rec, values, weights, bins, ignored, len, scratch.slice())
        })?;
        self.read_bins(&bins, &ignored)
    }

    /// The histogram of `texture`.
    pub fn texture_histogram<T: Texel>(
        &self,
        histogram: TextureHistogramBuilder<T>,
        texture: Texture<T>,
    ) -> Result<Binned<u32>> {
        let histogram = histogram.max_size(texture.size()).build(self.device())?;
        let scratch = self.scratch(histogram.scratch())?;
        let (bins, ignored) = self.zeroed_bins(histogram.bins())?;
        self.run(|rec| {
            histogram.record(rec, texture, bins.slice(), Some(ignored.slice()), scratch.slice())
        })?;
        self.read_bins(&bins, &ignored)
    }

    /// Zeroed, since the description may ask to accumulate.
    fn zeroed_bins<T: Pod>(&self, bins: u64) -> Result<(Buffer<T>, Buffer<u32>)> {
        let zeros = bytemuck::allocation::try_zeroed_vec(bins as usize);
        Ok((self.upload(&zeros.map_err(|()| Error::OutOfHostMemory)?)?, self.upload(&[0])?))
    }

    fn read_bins<T: Pod>(&self, bins: &Buffer<T>, ignored: &Buffer<u32>) -> Result<Binned<T>> {
        Ok(Binned { bins: self.read(bins.slice())?, ignored: self.read_first(ignored.slice())? })
    }
}
