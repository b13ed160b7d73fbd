//! Textures, and the sizes of their mip levels.

use std::marker::PhantomData;

use super::number::Number;
use crate::device::{ImageView, Result, ensure};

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
