//! Select and gather on slices.

use bytemuck::Pod;

use super::compact::{Select, SelectBuilder};
use super::gather::Gather;
use crate::device::{Error, Result, ensure};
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
        if let Some(index) = order.iter().find(|&&index| index as usize >= input.len()) {
            let why = format!("index {index} is not within {} elements", input.len());
            return Err(Error::InvalidArgument(why));
        }
        let len = order.len() as u64;
        let gather = Gather::values::<T>().max_len(len).build(self.device())?;
        let (input, order) = (self.upload(input)?, self.upload(order)?);
        let (output, scratch) = (self.buffer(len)?, self.scratch(gather.scratch())?);
        self.run(|rec| {
            let (input, order, output) = (input.slice(), order.slice(), output.slice());
            gather.record(rec, input, order, output, Len::Host(len), scratch.slice())
        })?;
        self.read(output.slice())
    }
}
