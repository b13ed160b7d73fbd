//! Reductions of slices and textures.

use bytemuck::Pod;

use super::builder::ReduceBuilder;
use super::texels::TextureReduceBuilder;
use crate::device::{Result, ensure};
use crate::gpu::Gpu;
use crate::record::{Len, Segments};
use crate::types::{Texel, Texture};

impl Gpu {
    /// The reduction of `input`.
    ///
    /// ```
    /// use vkprim::{Gpu, Reduce};
    ///
    /// assert_eq!(Gpu::new()?.reduce(Reduce::argmax::<f32>(), &[1.0, 7.0, f32::NAN, 7.0])?, 1);
    /// # Ok::<(), vkprim::Error>(())
    /// ```
    pub fn reduce<T: Pod, R: Pod>(&self, reduce: ReduceBuilder<T, R>, input: &[T]) -> Result<R> {
        let why = "a reduction with a width has a result for each column; use reduce_rows";
        ensure!(reduce.width == 1, InvalidArgument, "{why}");
        let len = input.len() as u64;
        let reduce = reduce.max_len(len).build(self.device())?;
        let (input, output) = (self.upload(input)?, self.buffer(1)?);
        let scratch = self.scratch(reduce.scratch())?;
        self.run(|rec| {
            reduce.record(rec, input.slice(), output.slice(), Len::Host(len), scratch.slice())
        })?;
        self.read_first(output.slice())
    }

    /// The reduction of each run of `row_len` elements of `input`.
    pub fn reduce_rows<T: Pod, R: Pod>(
        &self,
        reduce: ReduceBuilder<T, R>,
        input: &[T],
        row_len: u64,
    ) -> Result<Vec<R>> {
        let (len, width) = (elements_in(input, reduce.width)?, reduce.width);
        let reduce = reduce.max_len(len).row_len(row_len).build(self.device())?;
        let (input, output) = (self.upload(input)?, self.buffer(len.div_ceil(row_len) * width)?);
        let scratch = self.scratch(reduce.scratch())?;
        self.run(|rec| {
            reduce.record(rec, input.slice(), output.slice(), Len::Host(len), scratch.slice())
        })?;
        self.read(output.slice())
    }

    /// The reduction of each `input[offsets[i]..offsets[i + 1]]`.
    pub fn reduce_segments<T: Pod, R: Pod>(
        &self,
        reduce: ReduceBuilder<T, R>,
        input: &[T],
        offsets: &[u32],
    ) -> Result<Vec<R>> {
        let (len, width) = (elements_in(input, reduce.width)?, reduce.width);
        let count = offsets.len().saturating_sub(1) as u64;
        let mut least = 0;
        for (index, &offset) in offsets.iter().enumerate() {
            ensure!(
                least <= offset && u64::from(offset) <= len,
                InvalidArgument,
                "offset {index} is {offset}; it must be from {least} to the input's length, {len}"
            );
            least = offset;
        }
        let reduce = reduce.max_len(len).max_segments(count).build(self.device())?;
        let (input, offsets) = (self.upload(input)?, self.upload(offsets)?);
        let (output, scratch) = (self.buffer(count * width)?, self.scratch(reduce.scratch())?);
        self.run(|rec| {
            let segments = Segments::new(offsets.slice());
            reduce.record(rec, input.slice(), output.slice(), segments, scratch.slice())
        })?;
        self.read(output.slice())
    }

    /// The reduction of `texture`.
    pub fn reduce_texture<T: Texel, R: Pod>(
        &self,
        reduce: TextureReduceBuilder<T, R>,
        texture: Texture<T>,
    ) -> Result<R> {
        let reduce = reduce.max_size(texture.size()).build(self.device())?;
        let (output, scratch) = (self.buffer(1)?, self.scratch(reduce.scratch())?);
        self.run(|rec| reduce.record(rec, texture, output.slice(), scratch.slice()))?;
        self.read_first(output.slice())
    }
}

fn elements_in<T>(input: &[T], width: u64) -> Result<u64> {
    let len = input.len() as u64;
    let why = "values are no whole number of elements of width";
    ensure!(width == 0 || len.is_multiple_of(width), InvalidArgument, "{len} {why} {width}");
    Ok(len / width.max(1))
}
