//! Merges of slices.

use bytemuck::Pod;

use crate::device::ensure;
use crate::{Gpu, Len, MergeBuilder, Pairs, Result};

impl Gpu {
    /// The merge of two sorted slices.
    ///
    /// ```
    /// use vkprim::{Gpu, Merge};
    ///
    /// assert_eq!(Gpu::new()?.merge(Merge::keys(), &[1, 5], &[2])?, [1, 2, 5]);
    /// # Ok::<(), vkprim::Error>(())
    /// ```
    pub fn merge<K: Pod>(
        &self,
        merge: MergeBuilder<K>,
        first: &[K],
        second: &[K],
    ) -> Result<Vec<K>> {
        let len = (first.len() + second.len()) as u64;
        let merge = merge.max_len(len).build(self.device())?;
        let (keys, merged) = ([self.upload(first)?, self.upload(second)?], self.buffer(len)?);
        let inputs =
            keys.each_ref().map(|keys| (Pairs::keys(keys.slice()), Len::Host(keys.slice().len())));
        let scratch = self.scratch(merge.scratch())?;
        self.run(|rec| merge.record(rec, inputs, Pairs::keys(merged.slice()), scratch.slice()))?;
        self.read(merged.slice())
    }

    /// The same for two inputs that each have keys and values.
    pub fn merge_pairs<K: Pod, V: Pod>(
        &self,
        merge: MergeBuilder<K, V>,
        first: (&[K], &[V]),
        second: (&[K], &[V]),
    ) -> Result<(Vec<K>, Vec<V>)> {
        let len = (first.0.len() + second.0.len()) as u64;
        let merge = merge.max_len(len).build(self.device())?;
        let upload = |(keys, values): (&[K], &[V])| {
            let (count, given) = (keys.len(), values.len());
            ensure!(count == given, InvalidArgument, "there are {count} keys but {given} values");
            Ok((self.upload(keys)?, self.upload(values)?))
        };
        let buffers = [upload(first)?, upload(second)?];
        let inputs = buffers.each_ref().map(|(keys, values)| {
            (Pairs::new(keys.slice(), values.slice()), Len::Host(keys.slice().len()))
        });
        let (keys, values, scratch) =
            (self.buffer(len)?, self.buffer(len)?, self.scratch(merge.scratch())?);
        let to = Pairs::new(keys.slice(), values.slice());
        self.run(|rec| merge.record(rec, inputs, to, scratch.slice()))?;
        Ok((self.read(keys.slice())?, self.read(values.slice())?))
    }
}
