//! Select and gather on slices.

use bytemuck::Pod;

use crate::device::ensure;
use crate::{Error, Gather, Gpu, Len, Result, Select};

impl Gpu {
    /// The elements of `input` whose flag is not zero.
    ///
    /// ```
    /// assert_eq!(vkprim::Gpu::new()?.select(&[5, 6, 7], &[0, 1, 1])?, [6, 7]);
    /// # Ok::<(), vkprim::Error>(())
    /// ```
    pub fn select<T: Pod>(&self, input: &[T], flags: &[u32]) -> Result<Vec<T>> {
        let (len, given) = (input.len() as u64, flags.len() as u64);
        ensure!(len == given, InvalidArgument, "there are {len} elements but {given} flags");
        let select = Select::values::<T>().max_len(len).build(self.device())?;
        let (input, flags) = (self.upload(input)?, self.upload(flags)?);
        let (output, count) = (self.buffer(len)?, self.buffer(1)?);
        let scratch = self.scratch(select.scratch())?;
        self.run(|rec| {
            let (input, flags, output) = (input.slice(), flags.slice(), output.slice());
            select.record(rec, input, flags, output, count.slice(), Len::Host(len), scratch.slice())
        })?;
        self.read(output.slice().truncate(self.read_first(count.slice())?.into()))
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
