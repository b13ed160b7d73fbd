//! The rows of a top-k. `rows.glsl` has the same sums.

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

    pub fn count(self, len: u32) -> u32 {
        len.div_ceil(self.row_len)
    }

    /// No tile spans two rows.
    pub fn tiles(self, len: u32, tile: u32) -> u32 {
        len / self.row_len * self.row_len.div_ceil(tile) + (len % self.row_len).div_ceil(tile)
    }

    /// The rows that are left of `len` keys when each tile keeps its best `k`, and their keys.
    pub fn best_of_tiles(self, len: u32, tile: u32) -> (Self, u32) {
        let tiles = Self { row_len: tile, ..self };
        let row_len = tiles.kept(self.row_len);
        let left = len / self.row_len * row_len + tiles.kept(len % self.row_len);
        (Self { row_len: row_len.max(1), ..self }, left)
    }
}
