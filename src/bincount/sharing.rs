//! How many tiles each workgroup of a pass takes. It follows the length, not the capacity.

/// As `sharing.glsl`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sharing {
    /// The workgroups to aim for.
    pub groups: u32,
    /// Enough to pay for clearing and flushing a histogram, so that the time grows with length
    /// plus bins.
    pub least_each: u32,
    pub most_each: u32,
}

impl Sharing {
    /// The tiles that a workgroup takes, where each of `rows` has this many.
    pub fn tiles_each(self, tiles: u32, rows: u32) -> u32 {
        (tiles * rows / self.groups).clamp(self.least_each, self.most_each)
    }

    pub fn workgroups(self, tiles: u32, rows: u32) -> u32 {
        tiles.div_ceil(self.tiles_each(tiles, rows)) * rows
    }

    /// No input of up to this many tiles takes more.
    pub fn most_workgroups(self, tiles: u32, rows: u32) -> u64 {
        u64::from(tiles.div_ceil(self.least_each)) * u64::from(rows)
    }
}
