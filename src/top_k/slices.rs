//! Top-k of slices.

use super::operation::TopKBuilder;
use crate::device::{Result, ensure};
use crate::gpu::Gpu;
use crate::record::{Extent, Len, Segments};
use crate::tile::{Shape, check_offsets};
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
    pub fn top_k<K: Key>(&self, top: TopKBuilder<K>, keys: &[K]) -> Result<(Vec<K>, Vec<u32>)> {
        let (len, k) = (keys.len() as u64, top.options.k);
        let rows = match top.options.shape {
            Shape::Rows { len: row_len } if len == 0 && row_len >= k.max(1) => {
                return Ok(Default::default());
            }
            Shape::Rows { len: row_len } => len.div_ceil(row_len.max(1)),
            _ => 1,
        };
        self.best_of(top, keys, rows, Len::Host(len).into())
    }

    /// The same for each segment `offsets[i]..offsets[i + 1]`. One with fewer than `k` keys is an error.
    pub fn top_k_segments<K: Key>(
        &self,
        top: TopKBuilder<K>,
        keys: &[K],
        offsets: &[u32],
    ) -> Result<(Vec<K>, Vec<u32>)> {
        check_offsets(offsets, keys.len(), "keys")?;
        let (k, mut longest) = (top.options.k, 1);
        for (segment, len) in
            offsets.windows(2).map(|pair| u64::from(pair[1] - pair[0])).enumerate()
        {
            ensure!(
                len >= k,
                InvalidArgument,
                "k is {k}, but segment {segment} has only {len} keys"
            );
            longest = longest.max(len);
        }
        let (count, offsets) = (offsets.len().saturating_sub(1) as u64, self.upload(offsets)?);
        let top = top.max_segments(count).max_segment_len(longest);
        self.best_of(top, keys, count, Segments::new(offsets.slice()).into())
    }

    fn best_of<K: Key>(
        &self,
        mut top: TopKBuilder<K>,
        keys: &[K],
        rows: u64,
        extent: Extent,
    ) -> Result<(Vec<K>, Vec<u32>)> {
        top.options.writes_keys = true;
        let results = rows.saturating_mul(top.options.k);
        let top = top.max_len(keys.len() as u64).build(self.device())?;
        let (keys, scratch) = (self.upload(keys)?, self.scratch(top.scratch())?);
        let (best, indices) = (self.buffer(results)?, self.buffer(results)?);
        let to = Pairs::new(best.slice(), indices.slice());
        self.run(|rec| top.record(rec, keys.slice(), to, extent, scratch.slice()))?;
        Ok((self.read(best.slice())?, self.read(indices.slice())?))
    }
}
