//! The rows of a top-k.

/// Rows, of which `k` keys each are kept.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rows {
    pub row_len: u32,
    pub k: u32,
}

impl Rows {
    /// The results of `len` keys.
    pub fn kept(self, len: u32) -> u32 {
        len / self.row_len * self.k + (len % self.row_len).min(self.k)
    }
}
