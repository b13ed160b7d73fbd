//! Merges of slices.

use bytemuck::Pod;

use super::operation::{Merge, MergeBuilder};
use crate::device::{Error, Result, ensure};
use crate::gpu::{Gpu, check_sorted};
use crate::record::Len;
use crate::sort::Sort;
use crate::tile::Operator;
use crate::types::Pairs;

impl Gpu {
    /// The merge of two sorted slices. It is an error if one is not sorted.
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
        let merge = self.merge_for(merge, [first, second])?;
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
        let merge = self.merge_for(merge, [first.0, second.0])?;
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

    /// Builds `merge` for these inputs, and refuses them unless they are sorted in its order.
    fn merge_for<K: Pod, V>(
        &self,
        mut merge: MergeBuilder<K, V>,
        inputs: [&[K]; 2],
    ) -> Result<Merge<K, V>> {
        // The output has room for all.
        merge.also_wanted = false;
        let (order, ordering) = (merge.order.clone(), merge.ordering);
        let merge =
            merge.max_len((inputs[0].len() + inputs[1].len()) as u64).build(self.device())?;
        for (name, keys) in ["the first keys", "the second keys"].into_iter().zip(inputs) {
            match ordering {
                Some(ordering) => self.check_sorted_by(name, keys, ordering, order.descending)?,
                None => check_sorted(name, keys, &order)?,
            }
        }
        Ok(merge)
    }

    /// Only the device can run a custom ordering. Keys are sorted if a stable sort moves none.
    fn check_sorted_by<K: Pod>(
        &self,
        name: &str,
        keys: &[K],
        ordering: Operator<K, std::cmp::Ordering>,
        descending: bool,
    ) -> Result<()> {
        let len = keys.len() as u64;
        // SAFETY: the caller of `Merge::by` has vouched for the same.
        let sort = unsafe { Sort::by(ordering) }.max_len(len);
        let sort = if descending { sort.descending() } else { sort }.build(self.device())?;
        let (sorted, scratch) = (self.upload(keys)?, self.scratch(sort.scratch())?);
        self.run(|rec| sort.record(rec, sorted.slice(), Len::Host(len), scratch.slice()))?;
        let differs = |(a, b): (&K, &K)| bytemuck::bytes_of(a) != bytemuck::bytes_of(b);
        match self.read(sorted.slice())?.iter().zip(keys).position(differs) {
            Some(at) => Err(Error::InvalidArgument(format!(
                "{name} are not sorted: a later one belongs before the one at index {at}"
            ))),
            None => Ok(()),
        }
    }
}
