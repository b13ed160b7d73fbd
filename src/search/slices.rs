//! Searches of slices.

use super::bounds::BoundsBuilder;
use super::needles::SearchBuilder;
use super::plan::Rows;
use crate::device::{Result, ensure};
use crate::gpu::{Gpu, check_sorted};
use crate::record::Len;
use crate::tile::Order;
use crate::types::Key;

impl Gpu {
    /// The place of each of `needles` in `sorted`. It is an error if those are not sorted.
    ///
    /// ```
    /// use vkprim::{Gpu, Search};
    ///
    /// assert_eq!(Gpu::new()?.search(Search::keys(), &[1, 3, 3], &[3, 4])?, [1, 3]);
    /// # Ok::<(), vkprim::Error>(())
    /// ```
    pub fn search<K: Key>(
        &self,
        search: SearchBuilder<K>,
        sorted: &[K],
        needles: &[K],
    ) -> Result<Vec<u32>> {
        let (sorted_len, len) = (Len::Host(sorted.len() as u64), needles.len() as u64);
        let (order, rows) = (search.order.clone(), search.rows);
        let search = search.max_len(len).build(self.device())?;
        match rows {
            Some(rows) => check_rows(sorted, len, rows, &order)?,
            None => check_sorted("the keys", sorted, &order)?,
        }
        let (sorted, needles) = (self.upload(sorted)?, self.upload(needles)?);
        let output = self.buffer(len)?;
        self.run(|rec| {
            let (sorted, needles) = ((sorted.slice(), sorted_len), needles.slice());
            search.record(rec, sorted, needles, output.slice(), Len::Host(len))
        })?;
        self.read(output.slice())
    }

    /// Where each value begins in `sorted`, and where the last ends. It is an error if those are
    /// not sorted.
    pub fn bounds<K: Key>(&self, bounds: BoundsBuilder<K>, sorted: &[K]) -> Result<Vec<u32>> {
        let (values, len) = (bounds.values, Len::Host(sorted.len() as u64));
        let order = bounds.order.clone();
        let bounds = bounds.build(self.device())?;
        check_sorted("the keys", sorted, &order)?;
        let (sorted, offsets) = (self.upload(sorted)?, self.buffer(values + 1)?);
        self.run(|rec| bounds.record(rec, sorted.slice(), offsets.slice(), len))?;
        self.read(offsets.slice())
    }
}

/// Refuses a row of keys that is not sorted, and needles that have no row.
fn check_rows<K: Key>(sorted: &[K], needles: u64, rows: Rows, order: &Order) -> Result<()> {
    let of_keys = sorted.chunks(usize::try_from(rows.keys).unwrap_or(usize::MAX));
    let (held, wanted) = (of_keys.len() as u64, needles.div_ceil(rows.needles));
    ensure!(wanted <= held, InvalidArgument, "the needles have {wanted} rows, and the keys {held}");
    of_keys.enumerate().try_for_each(|(row, keys)| {
        check_sorted(format_args!("the keys of row {row}"), keys, order)
    })
}
