//! How the length chooses the tile.

/// Cuts an input into tiles, which are half full where it is short.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tiling {
    pub full_len: u32,
    pub half_tiles_up_to: u32,
}

impl Tiling {
    /// The same tiles for every length.
    pub fn fixed(full_len: u32) -> Self {
        Self { full_len, half_tiles_up_to: 0 }
    }

    /// As `tile_len_for` in `tile_len.glsl`.
    pub fn tile_len(self, len: u32) -> u32 {
        if (1..=self.half_tiles_up_to).contains(&len) { self.full_len / 2 } else { self.full_len }
    }

    pub fn tiles(self, len: u32) -> u32 {
        len.div_ceil(self.tile_len(len))
    }

    /// Of any length up to `capacity`. A shorter input can have more tiles than a longer one.
    pub fn most_tiles(self, capacity: u32) -> u32 {
        self.tiles(capacity).max(self.tiles(capacity.min(self.half_tiles_up_to)))
    }

    /// As `prepare.comp` takes it.
    pub fn words(self) -> [u32; 2] {
        [self.full_len, self.half_tiles_up_to]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_tiles_cover_every_shorter_length() {
        let tiling = Tiling { full_len: 10, half_tiles_up_to: 42 };
        assert_eq!([0, 5, 6, 42, 43].map(|len| tiling.tiles(len)), [0, 1, 2, 9, 5]);
        for capacity in 0..120 {
            let most = (0..=capacity).map(|len| tiling.tiles(len)).max();
            assert_eq!(Some(tiling.most_tiles(capacity)), most);
        }
    }
}
