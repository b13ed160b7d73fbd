//! Select, gather and scatter on slices.

use bytemuck::Pod;

use super::compact::{Select, SelectBuilder};
use super::gather::{Gather, GatherBuilder};
use super::indexing::ElementIndex;
use super::scatter::ScatterBuilder;
use crate::device::{Result, ensure};
use crate::gpu::{Buffer, Gpu};
use crate::record::Len;

impl Gpu {
    /// The elements of `input` whose flag is not zero.
    ///
    /// ```
    /// assert_eq!(vkprim::Gpu::new()?.select(&[5, 6, 7], &[0, 1, 1])?, [6, 7]);
    /// # Ok::<(), vkprim::Error>(())
    /// ```
    pub fn select<T: Pod>(&self, input: &[T], flags: &[u32]) -> Result<Vec<T>> {
        let (output, kept) = self.select_with(Select::values(), input, flags)?;
        self.read(output.slice().truncate(kept.into()))
    }

    /// The elements of `input` whose flag is not zero and then the others, both in their order, and
    /// the number of the first.
    ///
    /// ```
    /// assert_eq!(vkprim::Gpu::new()?.partition(&[5, 6, 7], &[0, 0, 1])?, (vec![7, 5, 6], 1));
    /// # Ok::<(), vkprim::Error>(())
    /// ```
    pub fn partition<T: Pod>(&self, input: &[T], flags: &[u32]) -> Result<(Vec<T>, usize)> {
        let (output, kept) = self.select_with(Select::values().partition(), input, flags)?;
        Ok((self.read(output.slice())?, kept as usize))
    }

    /// Gives the output and the count.
    fn select_with<T: Pod>(
        &self,
        select: SelectBuilder<T>,
        input: &[T],
        flags: &[u32],
    ) -> Result<(Buffer<T>, u32)> {
        let (len, given) = (input.len() as u64, flags.len() as u64);
        ensure!(len == given, InvalidArgument, "there are {len} elements but {given} flags");
        let select = select.max_len(len).build(self.device())?;
        let (input, flags) = (self.upload(input)?, self.upload(flags)?);
        let (output, count) = (self.buffer(len)?, self.buffer(1)?);
        let scratch = self.scratch(select.scratch())?;
        self.run(|rec| {
            let (input, flags, output) = (input.slice(), flags.slice(), output.slice());
            select.record(rec, input, flags, output, count.slice(), Len::Host(len), scratch.slice())
        })?;
        Ok((output, self.read_first(count.slice())?))
    }

    /// `input[index]` for each index of `order`.
    ///
    /// ```
    /// assert_eq!(vkprim::Gpu::new()?.gather(&[5, 6, 7], &[2, 0])?, [7, 5]);
    /// # Ok::<(), vkprim::Error>(())
    /// ```
    pub fn gather<T: Pod>(&self, input: &[T], order: &[u32]) -> Result<Vec<T>> {
        self.gather_with(Gather::values(), input, order)
    }

    /// The same by a description with options. An index that names no element is an error.
    ///
    /// ```
    /// let rows = vkprim::Gather::values().index_type::<i64>().row_len(1).input_row_len(2);
    /// assert_eq!(vkprim::Gpu::new()?.gather_with(rows, &[5, 6, 7, 8], &[1, 0])?, [6, 7]);
    /// # Ok::<(), vkprim::Error>(())
    /// ```
    pub fn gather_with<T: Pod, I: ElementIndex>(
        &self,
        gather: GatherBuilder<T, I>,
        input: &[T],
        order: &[I],
    ) -> Result<Vec<T>> {
        let len = order.len() as u64;
        let gather = gather.max_len(len).build(self.device())?;
        gather.indexing.check_indices(order, input.len())?;
        let (input, order) = (self.upload(input)?, self.upload(order)?);
        let output = self.buffer(len * gather.indexing.width)?;
        self.run(|rec| {
            gather.record(rec, input.slice(), order.slice(), output.slice(), Len::Host(len))
        })?;
        self.read(output.slice())
    }

    /// Sets `output[order[i]]` to `input[i]`. An index that names no element is an error.
    ///
    /// ```
    /// let mut output = [0; 3];
    /// vkprim::Gpu::new()?.scatter(vkprim::Scatter::values(), &[5, 6], &[2, 0], &mut output)?;
    /// assert_eq!(output, [6, 0, 5]);
    /// # Ok::<(), vkprim::Error>(())
    /// ```
    pub fn scatter<T: Pod, I: ElementIndex>(
        &self,
        scatter: ScatterBuilder<T, I>,
        input: &[T],
        order: &[I],
        output: &mut [T],
    ) -> Result<()> {
        let (len, given, width) = (order.len() as u64, input.len() as u64, scatter.options.width);
        let scatter = scatter.max_len(len).max_output_len(output.len() as u64 / width.max(1));
        let scatter = scatter.build(self.device())?;
        ensure!(
            len * width == given,
            InvalidArgument,
            "{len} indices take {} values, but there are {given}",
            len * width
        );
        scatter.indexing.check_indices(order, output.len())?;
        let (input, order, result) =
            (self.upload(input)?, self.upload(order)?, self.upload(output)?);
        let scratch = self.scratch(scatter.scratch())?;
        self.run(|rec| {
            let (input, order, result) = (input.slice(), order.slice(), result.slice());
            scatter.record(rec, input, order, result, Len::Host(len), scratch.slice())
        })?;
        output.copy_from_slice(&self.read(result.slice())?);
        Ok(())
    }
}
