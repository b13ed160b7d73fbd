//! Scans of slices.

use bytemuck::Pod;

use super::builder::ScanBuilder;
use crate::device::Result;
use crate::gpu::Gpu;
use crate::record::{Len, Segments};
use crate::tile::check_offsets;

impl Gpu {
    /// The scan of `input`.
    ///
    /// ```
    /// use vkprim::{Gpu, Scan};
    ///
    /// assert_eq!(Gpu::new()?.scan(Scan::max(), &[3, -1, 4, 1])?, [3, 3, 4, 4]);
    /// # Ok::<(), vkprim::Error>(())
    /// ```
    pub fn scan<T: Pod, R: Pod>(&self, scan: ScanBuilder<T, R>, input: &[T]) -> Result<Vec<R>> {
        let len = input.len() as u64;
        let scan = scan.max_len(len).build(self.device())?;
        let (input, output) = (self.upload(input)?, self.buffer(len)?);
        let scratch = self.scratch(scan.scratch())?;
        self.run(|rec| {
            scan.record(rec, input.slice(), output.slice(), Len::Host(len), scratch.slice())
        })?;
        self.read(output.slice())
    }

    /// The scan of each `input[offsets[i]..offsets[i + 1]]`, with zeros outside all of them.
    pub fn scan_segments<T: Pod, R: Pod>(
        &self,
        scan: ScanBuilder<T, R>,
        input: &[T],
        offsets: &[u32],
    ) -> Result<Vec<R>> {
        check_offsets(offsets, input.len(), "elements")?;
        let (len, count) = (input.len() as u64, offsets.len().saturating_sub(1) as u64);
        let scan = scan.max_len(len).max_segments(count).build(self.device())?;
        let output = self.upload(&vec![R::zeroed(); input.len()])?;
        let (input, offsets) = (self.upload(input)?, self.upload(offsets)?);
        let (segments, scratch) = (Segments::new(offsets.slice()), self.scratch(scan.scratch())?);
        self.run(|rec| scan.record(rec, input.slice(), output.slice(), segments, scratch.slice()))?;
        self.read(output.slice())
    }
}
