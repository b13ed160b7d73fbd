//! Scans of slices.

use bytemuck::Pod;

use crate::{Gpu, Len, Result, ScanBuilder};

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
}
