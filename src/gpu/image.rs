//! Images, and moving their texels to and from the host.

use std::sync::Arc;

use ash::vk::{self, Handle};
use bytemuck::Pod;

use super::image_memory::{ImageMemory, Purpose};
use super::open::Gpu;
use crate::device::{Error, ImageView, Levels, RawImageView, Result, Share, ensure};
use crate::types::{StorageImage, Texel, TexelFormat, Texture, level_count, level_size, texels};

/// A 2D image on the device. Commands that name it keep it alive.
#[derive(Clone)]
pub struct Image<T> {
    texture: Texture<T>,
    levels: Vec<StorageImage>,
    memory: Share,
}

impl<T: Texel> Image<T> {
    /// All of it. Recording the texture after the image is dropped is an error.
    ///
    /// Operations read its first mip level. Its [view](Texture::view) has them all.
    pub fn texture(&self) -> Texture<T> {
        self.texture
    }

    /// Its mip levels, for kernels to write. There are none unless [`Gpu::storage_image`] made it.
    pub fn levels(&self) -> &[StorageImage] {
        &self.levels
    }
}

impl<T: std::fmt::Debug> std::fmt::Debug for Image<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Image").field(&self.texture).finish()
    }
}

impl Gpu {
    /// An image of this width and height that holds `data`: tightly packed rows, the top one first.
    pub fn upload_image<T: Texel, D: Pod>(
        &self,
        format: TexelFormat<T>,
        size: [u32; 2],
        data: &[D],
    ) -> Result<Image<T>> {
        check_data(format.bytes, size, size_of_val(data))?;
        let memory = ImageMemory::new(&self.context, format, size, Purpose::Sampled)?;
        let staged = self.upload(data)?;
        self.run(|job| {
            // SAFETY: the buffer holds every texel, and both outlive the submission.
            unsafe { memory.fill(job.commands, staged.slice().buffer) };
            Ok(())
        })?;
        Ok(self.image_of(memory).0)
    }

    /// An image of this width and height with so many mip `levels`, which kernels can write and
    /// sample. Its contents are unspecified, and its layout is always `GENERAL`.
    pub fn storage_image(
        &self,
        format: TexelFormat<f32>,
        size: [u32; 2],
        levels: u32,
    ) -> Result<Image<f32>> {
        format.storage()?;
        ensure!(!size.contains(&0), InvalidArgument, "an image of {size:?} must have texels");
        ensure!(
            (1..=level_count(size)).contains(&levels),
            InvalidArgument,
            "an image of {size:?} has 1 to {} mip levels, not {levels}",
            level_count(size)
        );
        let memory = ImageMemory::new(&self.context, format, size, Purpose::Storage { levels })?;
        self.run(|job| {
            // SAFETY: the image outlives the submission.
            unsafe { memory.begin_as_storage(job.commands) };
            Ok(())
        })?;
        let (mut image, views) = self.image_of(memory);
        // SAFETY: each view is of one level of this format, in the layout `GENERAL`.
        let level = |(view, at)| unsafe { StorageImage::new(view, format, level_size(size, at)) };
        image.levels = views.into_iter().zip(0..).map(level).collect();
        Ok(image)
    }

    /// Overwrites a mip level of a storage image with `data`: tightly packed rows, the top one
    /// first.
    pub fn write_level<D: Pod>(&self, image: &Image<f32>, level: u32, data: &[D]) -> Result<()> {
        let memory = self.memory_with_level(image, level)?;
        check_data(memory.texel_bytes, level_size(memory.size, level), size_of_val(data))?;
        let staged = self.upload(data)?;
        self.run(|job| {
            // SAFETY: the buffer holds every texel, and both outlive the submission.
            unsafe { memory.copy_in(job.commands, staged.slice().buffer, level) };
            Ok(())
        })
    }

    /// The bytes of a mip level of a storage image as `D`s: tightly packed rows, the top one first.
    pub fn read_level<D: Pod>(&self, image: &Image<f32>, level: u32) -> Result<Vec<D>> {
        let memory = self.memory_with_level(image, level)?;
        let bytes = texels(level_size(memory.size, level)) * memory.texel_bytes;
        let element = size_of::<D>() as u64;
        ensure!(
            bytes.checked_rem(element) == Some(0),
            InvalidArgument,
            "level {level} has {bytes} bytes, which are not a whole number of elements of {element}"
        );
        let staged = self.buffer::<D>(bytes / element)?;
        self.run(|job| {
            // SAFETY: the buffer has room for every texel, and both outlive the submission.
            unsafe { memory.copy_out(job.commands, staged.slice().buffer, level) };
            Ok(())
        })?;
        self.read(staged.slice())
    }

    pub(super) fn memory_with_level<'a>(
        &self,
        image: &'a Image<f32>,
        level: u32,
    ) -> Result<&'a ImageMemory> {
        let (memory, levels) = (image.memory.downcast_ref::<ImageMemory>(), image.levels.len());
        ensure!(levels > 0, InvalidArgument, "the image is only sampled; use Gpu::storage_image");
        ensure!(
            (level as usize) < levels,
            InvalidArgument,
            "there is no level {level} in an image of {levels} mip levels"
        );
        let memory = memory.filter(|memory| Arc::ptr_eq(&memory.context, &self.context));
        memory.ok_or_else(|| Error::InvalidArgument("the image is another Gpu's".into()))
    }

    /// An image whose layout is set, and the views of its single levels.
    fn image_of<T: Texel>(&self, memory: ImageMemory) -> (Image<T>, Vec<ImageView>) {
        let (whole, levels) = (memory.view, memory.level_views.clone());
        let (image, size, layout) = (memory.image.as_raw(), memory.size, memory.layout);
        let format = Some(memory.format);
        let memory: Share = Arc::new(memory);
        let lease = Some(self.device.core.leases.grant(&memory));
        // SAFETY: the views are as `ImageMemory::new` made them, and the lease keeps them alive.
        let view = |view: vk::ImageView, shown| unsafe {
            let raw = RawImageView::from_raw(view.as_raw());
            let levels = Levels::new(image, shown);
            ImageView { lease, levels, ..ImageView::from_raw(raw, layout.as_raw()) }
        };
        let mut texture = unsafe { Texture::new(view(whole, 0..level_count(size)), size) };
        texture.format = format;
        let levels = levels.into_iter().zip(0..).map(|(one, at)| view(one, at..at + 1)).collect();
        (Image { texture, levels: Vec::new(), memory }, levels)
    }
}

fn check_data(texel_bytes: u64, size: [u32; 2], given: usize) -> Result<()> {
    let needed = texels(size).saturating_mul(texel_bytes);
    ensure!(
        given as u64 == needed && needed > 0,
        InvalidArgument,
        "an image of {size:?} must have texels and takes {needed} bytes, but was given {given}"
    );
    Ok(())
}
