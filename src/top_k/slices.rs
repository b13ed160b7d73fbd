//! Top-k of slices.

use super::operation::TopKBuilder;
use crate::device::Result;
use crate::gpu::Gpu;
use crate::record::Len;
use crate::types::{Key, Pairs};

impl Gpu {
    /// The best `keys` of each row in turn, and their indices.
    ///
    /// ```
    /// use vkprim::{Gpu, TopK};
    ///
    /// let best = Gpu::new()?.top_k(TopK::smallest(2), &[4, -1, 4, 9])?;
    /// assert_eq!(best, (vec![-1, 4], vec![1, 0]));
    /// # Ok::<(), vkprim::Error>(())
    /// ```
    pub fn top_k<K: Key>(&self, mut top: TopKBuilder<K>, keys: &[K]) -> Result<(Vec<K>, Vec<u32>)> {
        let (len, k, row_len) = (keys.len() as u64, top.options.k, top.options.row_len);
        if len == 0 && row_len.is_some_and(|row_len| row_len >= k.max(1)) {
            return Ok((Vec::new(), Vec::new()));
        }
        top.options.writes_keys = true;
        let top = top.max_len(len).build(self.device())?;
        let results = row_len.map_or(1, |row_len| len.div_ceil(row_len)) * k;
        let (keys, scratch) = (self.upload(keys)?, self.scratch(top.scratch())?);
        let (best, indices) = (self.buffer(results)?, self.buffer(results)?);
        let to = Pairs::new(best.slice(), indices.slice());
        self.run(|rec| top.record(rec, keys.slice(), to, Len::Host(len), scratch.slice()))?;
        Ok((self.read(best.slice())?, self.read(indices.slice())?))
    }
}
