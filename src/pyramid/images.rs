//! Pyramids into a new image.

use super::builder::PyramidBuilder;
use crate::device::Result;
use crate::gpu::{Gpu, Image};
use crate::types::{Texel, Texture, level_size};

impl Gpu {
    /// A new image with all levels of the pyramid of `texture`. Its first mip level is the
    /// pyramid's level 1, or its level 0 after [`PyramidBuilder::from_level_0`].
    pub fn pyramid<T: Texel>(
        &self,
        pyramid: PyramidBuilder<T>,
        texture: Texture<T>,
    ) -> Result<Image<f32>> {
        let (size, description) = (texture.size(), pyramid.description);
        let pyramid = pyramid.max_size(size).build(self.device())?;
        let first_size = level_size(size, description.first_level);
        let image = self.storage_image(description.format, first_size, pyramid.levels(size))?;
        let scratch = self.scratch(pyramid.scratch())?;
        self.run(|rec| pyramid.record(rec, texture, image.levels(), scratch.slice()))?;
        Ok(image)
    }
}
