//! The tiles of a texture.

use crate::device::{Result, ensure};

/// The tiles of `texture.glsl`, for textures up to some size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TextureTiles {
    tile: [u32; 2],
    max_size: [u32; 2],
}

impl TextureTiles {
    /// `max_size` is the builder's.
    pub fn new(max_size: Option<[u32; 2]>, columns: u32, tile_texels: u32) -> Result<Self> {
        ensure!(max_size.is_some(), InvalidArgument, "the operation needs a size; call max_size");
        let this =
            Self { tile: [columns, tile_texels / columns], max_size: max_size.unwrap_or_default() };
        ensure!(
            this.most().saturating_mul(tile_texels.into()) <= 1 << 31,
            LimitExceeded,
            "a texture of {:?} has over 2^31 texels in its tiles; use regions of it",
            this.max_size
        );
        Ok(this)
    }

    pub fn most(&self) -> u64 {
        self.count(self.max_size)
    }

    pub fn count(&self, size: [u32; 2]) -> u64 {
        (0..2).map(|axis| u64::from(size[axis].div_ceil(self.tile[axis]))).product()
    }

    /// The tiles of a texture that is no larger than the operation was built for.
    pub fn check(&self, size: [u32; 2]) -> Result<u32> {
        ensure!(
            size[0] <= self.max_size[0] && size[1] <= self.max_size[1],
            InvalidArgument,
            "the texture's size is {size:?} but the operation was built for {:?}; raise max_size",
            self.max_size
        );
        Ok(self.count(size) as u32)
    }

    /// `size`, as far as the operation was built for it.
    pub fn clamp(&self, size: [u32; 2]) -> [u32; 2] {
        [0, 1].map(|axis| size[axis].min(self.max_size[axis]))
    }
}
