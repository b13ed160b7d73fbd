//! One dispatch of a pyramid.

use super::kernels::constants::geometry::TILE_SIDE;
use super::kernels::pyramid_levels;
use crate::record::Kernel;
use crate::types::level_size;

/// An invocation makes this many levels in registers, with no shared memory.
pub(super) const LEAST_DEPTH: u32 = 2;
/// A tile is one texel by then.
pub(super) const MOST_DEPTH: u32 = TILE_SIDE.ilog2();

#[derive(Debug)]
pub(super) struct Stage {
    pub kernel: Kernel<pyramid_levels::Args>,
    /// The level that it reads, and the number of those that it makes.
    pub base: u32,
    pub depth: u32,
    /// The first level that it writes.
    pub first_level: u32,
    /// Where its base and its top lie in the carry, in results.
    pub carried: u32,
    pub carry_to: u32,
}

impl Stage {
    pub fn top(&self) -> u32 {
        self.base + self.depth
    }

    /// As `tiles_each_way` in `geometry.glsl`.
    pub fn tiles(&self, size: [u32; 2]) -> u32 {
        tiles(size, self.base, self.depth)
    }
}

pub(super) fn tiles(size: [u32; 2], base: u32, depth: u32) -> u32 {
    level_size(size, base + depth).map(|side| side.div_ceil(TILE_SIDE >> depth)).iter().product()
}

/// The results in shared memory of the largest tile's steps 2 and 3. Each later step takes the
/// place of the one before the last, and the top needs none.
pub(super) fn slots(depth: u32) -> [u32; 2] {
    // The last tile has up to one texel less than another of the top's, each way.
    let side = |step: u32| (TILE_SIDE >> step) + (1 << (depth - step)) - 1;
    [2, 3].map(|step| if step < depth { side(step).pow(2) } else { 0 })
}
