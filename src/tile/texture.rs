//! Textures, and their tiles.

use std::marker::PhantomData;

use crate::device::ensure;
use crate::{ImageView, Number, Result};

/// What a shader reads from a texture: `f32` for float, normalized, sRGB and depth formats, `u32`
/// for unsigned and `i32` for signed integer ones.
pub trait Texel: Number {}

impl Texel for f32 {}
impl Texel for u32 {}
impl Texel for i32 {}

/// A rectangle of a sampled 2D image view, in its first mip level.
#[derive(Clone, Copy, Debug)]
pub struct Texture<T> {
    pub(crate) view: ImageView,
    pub(crate) origin: [u32; 2],
    pub(crate) size: [u32; 2],
    /// Only vkprim's own images say.
    pub(crate) format: Option<ash::vk::Format>,
    texel: PhantomData<fn() -> T>,
}

impl<T: Texel> Texture<T> {
    /// All of `view`, whose width and height are `size`.
    ///
    /// # Safety
    /// The view has the type `2D`, one sample, one aspect, `SAMPLED` usage and at least this size,
    /// and its format reads as `T`.
    pub unsafe fn new(view: ImageView, size: [u32; 2]) -> Self {
        Self { view, origin: [0, 0], size, format: None, texel: PhantomData }
    }

    /// The whole view that it is a part of, for binding to a kernel of your own.
    pub fn view(&self) -> ImageView {
        self.view
    }

    /// Its width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The part with this corner and size, which may be empty.
    pub fn region(self, origin: [u32; 2], size: [u32; 2]) -> Result<Self> {
        let fits = |axis: usize| {
            origin[axis].checked_add(size[axis]).is_some_and(|end| end <= self.size[axis])
        };
        ensure!(
            fits(0) && fits(1),
            InvalidArgument,
            "a region of {size:?} at {origin:?} is not within a texture of {:?}",
            self.size
        );
        let origin = [0, 1].map(|axis| self.origin[axis] + origin[axis]);
        Ok(Self { origin, size, ..self })
    }
}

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

pub(crate) fn texels(size: [u32; 2]) -> u64 {
    u64::from(size[0]) * u64::from(size[1])
}

/// The width and height of a mip level.
pub(crate) fn level_size(size: [u32; 2], level: u32) -> [u32; 2] {
    size.map(|side| side.checked_shr(level).unwrap_or(0).max(1))
}

/// The mip levels from this size down to 1 x 1.
pub(crate) fn level_count(size: [u32; 2]) -> u32 {
    size[0].max(size[1]).max(1).ilog2() + 1
}
