//! Images that kernels write.

use ash::vk::Handle;

use super::texel_format::TexelFormat;
use crate::device::{ImageView, Result, ensure};

/// One mip level of a 2D image, for kernels to write.
#[derive(Clone, Copy, Debug)]
pub struct StorageImage {
    view: ImageView,
    format: TexelFormat<f32>,
    size: [u32; 2],
}

impl StorageImage {
    /// The level that `view` shows, whose width and height are `size`.
    ///
    /// # Safety
    /// The view has the type `2D`, one level, one sample, `STORAGE` usage, and this format and
    /// size. Its layout is `GENERAL`.
    pub unsafe fn new(view: ImageView, format: TexelFormat<f32>, size: [u32; 2]) -> Self {
        Self { view, format, size }
    }

    /// For binding to a kernel of your own.
    pub fn view(&self) -> ImageView {
        self.view
    }

    /// Its width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Refuses it unless it has the `format` that a pipeline was built for.
    pub(crate) fn check(
        &self,
        name: impl std::fmt::Display,
        format: TexelFormat<f32>,
    ) -> Result<()> {
        ensure!(!self.view.view.is_null(), InvalidArgument, "{name} has no view");
        ensure!(
            self.format == format,
            InvalidArgument,
            "{name} has the format {:?} but the operation was built for {:?}",
            self.format.format,
            format.format
        );
        Ok(())
    }
}
