//! Naming wgpu's buffers and textures while recording.

use std::any::TypeId;
use std::num::NonZeroU64;
use std::ops::{Deref, DerefMut};

use ash::vk::Handle;
use vkprim::bytemuck::Pod;
use vkprim::{Error, ImageView, Recorder, Result, Slice, StorageImage, Texel, Texture};
use wgpu::hal::api::Vulkan;
use wgpu::hal::vulkan::TextureMemory;
use wgpu::hal::vulkan::conv::derive_image_layout;
use wgpu::{BindingResource, BindingType, TextureSampleType, TextureUses, TextureViewDescriptor};

use crate::alive::{Resources, destroyed};
use crate::formats::storage_format;
use crate::scope::checked;
use crate::uses::{Use, Uses};

const STORAGE: BindingType = BindingType::Buffer {
    ty: wgpu::BufferBindingType::Storage { read_only: false },
    has_dynamic_offset: false,
    min_binding_size: None,
};

/// What [`Guest::encode`](crate::Guest::encode) records with: a [`Recorder`] that takes wgpu's
/// resources, and adds missing barriers. What it makes of them is for this job alone, and an error in any other.
#[derive(Debug)]
pub struct Job<'a, 'b> {
    recorder: &'a mut Recorder<'b>,
    uses: &'a Uses,
    used: Vec<Use>,
    resources: Resources,
    views: Vec<(Level, TextureUses)>,
    allows_imported: bool,
}

/// A texture, with a mip level and a layer.
type Level = (wgpu::Texture, u32, u32);

impl<'a, 'b> Job<'a, 'b> {
    pub(crate) fn new(recorder: &'a mut Recorder<'b>, uses: &'a Uses) -> Self {
        let (used, views) = (Vec::new(), Vec::new());
        Self {
            recorder,
            uses,
            used,
            resources: Resources::default(),
            views,
            allows_imported: false,
        }
    }

    /// wgpu's commands that make the resources ready, and those resources.
    pub(crate) fn finish(self) -> Result<(wgpu::CommandBuffer, Resources)> {
        Ok((self.uses.prologue(&self.used)?, self.resources))
    }

    /// Lets the job take textures that were imported with `create_texture_from_hal`, with memory
    /// that wgpu does not own. It cannot tell those from a surface's, and so refuses both.
    ///
    /// # Safety
    /// The job is given no texture of a surface.
    pub unsafe fn allow_imported_textures(&mut self) {
        self.allows_imported = true;
    }

    /// All of `buffer`, which needs `STORAGE` usage, and `INDIRECT` too if it is scratch or holds
    /// a grid. What was never written reads as zero.
    pub fn slice<T: Pod>(&mut self, buffer: &wgpu::Buffer) -> Result<Slice<T>> {
        // A buffer can be larger than a binding, as scratch often is.
        let (size, limits) = (buffer.size(), self.uses.device.limits());
        let most = limits.max_storage_buffer_binding_size;
        let step = (most - most % u64::from(limits.min_storage_buffer_offset_alignment)).max(1);
        for offset in (0..size.div_ceil(step)).map(|piece| piece * step) {
            let size = NonZeroU64::new(step.min(size - offset));
            let piece = BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size });
            self.used.push(self.uses.of("a buffer", STORAGE, piece)?);
        }
        if size == 0 {
            return Ok(Slice::default());
        }
        // SAFETY: wgpu has bound all of it on this device, so it has the usage and is whole words.
        // The prologue keeps it alive, and no other recorder takes the slice.
        let bytes = unsafe {
            let raw = buffer.as_hal::<Vulkan>().ok_or_else(destroyed)?;
            Slice::<u8>::from_raw(raw.raw_handle(), 0, size)
        };
        self.resources.buffers.push(buffer.clone());
        let is_indirect = buffer.usage().contains(wgpu::BufferUsages::INDIRECT);
        Ok(self.recorder.confine(bytes.cast(), is_indirect))
    }

    /// The first mip level and layer that `view` selects of `texture`, which needs
    /// `TEXTURE_BINDING` usage. Of a texture with depth and stencil, select one aspect. A
    /// surface's texture is an error.
    pub fn texture<T: Texel>(
        &mut self,
        texture: &wgpu::Texture,
        view: &TextureViewDescriptor,
    ) -> Result<Texture<T>> {
        let sample_type = match TypeId::of::<T>() {
            id if id == TypeId::of::<u32>() => TextureSampleType::Uint,
            id if id == TypeId::of::<i32>() => TextureSampleType::Sint,
            _ => TextureSampleType::Float { filterable: false },
        };
        let view_dimension = wgpu::TextureViewDimension::D2;
        let ty = BindingType::Texture { sample_type, view_dimension, multisampled: false };
        let (raw, size) = self.view(texture, view, (ty, TextureUses::RESOURCE))?;
        // SAFETY: wgpu has checked the view against `ty`.
        Ok(unsafe { Texture::new(raw, size) })
    }

    /// The same for writing, as a pyramid does. It needs `STORAGE_BINDING` usage. One job cannot
    /// both sample and write a level, since an image has one layout at a time.
    pub fn storage_image(
        &mut self,
        texture: &wgpu::Texture,
        view: &TextureViewDescriptor,
    ) -> Result<StorageImage> {
        let format = view.format.unwrap_or(texture.format());
        let ours = storage_format(format)?;
        let access = wgpu::StorageTextureAccess::WriteOnly;
        let view_dimension = wgpu::TextureViewDimension::D2;
        let ty = BindingType::StorageTexture { access, format, view_dimension };
        let (raw, size) = self.view(texture, view, (ty, TextureUses::STORAGE_WRITE_ONLY))?;
        // SAFETY: wgpu has checked the view against `ty`, and keeps storage images in `GENERAL`.
        Ok(unsafe { StorageImage::new(raw, ours, size) })
    }

    /// One level and layer, with its size. It is bound as `ty`, which leaves it in the state `uses`.
    fn view(
        &mut self,
        texture: &wgpu::Texture,
        selected: &TextureViewDescriptor,
        (ty, uses): (BindingType, TextureUses),
    ) -> Result<(ImageView, [u32; 2])> {
        let level = (texture.clone(), selected.base_mip_level, selected.base_array_layer);
        if self.views.iter().any(|known| known.0 == level && known.1 != uses) {
            return Err(Error::InvalidArgument(format!(
                "a job cannot both sample and write level {} of a texture; use two jobs",
                level.1
            )));
        }
        let image = self.image_of(texture)?;
        // A plane can be smaller than its texture.
        if texture.format().is_multi_planar_format() {
            let why = "a texture with several planes cannot be used; copy one plane out first";
            return Err(Error::Unsupported(why.into()));
        }
        let description = TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            mip_level_count: Some(1),
            array_layer_count: Some(1),
            ..selected.clone()
        };
        let create = || texture.create_view(&description);
        let view = checked(&self.uses.device, "a texture's view", create)?;
        self.used.push(self.uses.of("a texture", ty, BindingResource::TextureView(&view))?);
        self.views.push((level, uses));
        self.resources.textures.push(texture.clone());
        let layout = derive_image_layout(uses, texture.format()).as_raw();
        // SAFETY: wgpu has bound it on this device. The prologue keeps it alive and sets this
        // layout, and no other recorder takes it.
        let raw = unsafe {
            let raw = view.as_hal::<Vulkan>().ok_or_else(destroyed)?;
            ImageView::from_raw(raw.raw_handle(), layout)
        };
        let size = texture.size().mip_level_size(selected.base_mip_level, texture.dimension());
        let (level, layer) = (selected.base_mip_level, selected.base_array_layer);
        Ok((self.recorder.confine_view(raw, image, level, layer), [size.width, size.height]))
    }

    /// The handle of the texture's image, unless it may be a surface's. wgpu returns those to the
    /// layout for presenting after each command buffer, and so between the prologue and the job.
    fn image_of(&self, texture: &wgpu::Texture) -> Result<u64> {
        // SAFETY: the handle serves only to tell images apart, and the memory is not used.
        let (image, is_external) = unsafe {
            let raw = texture.as_hal::<Vulkan>().ok_or_else(destroyed)?;
            (raw.raw_handle().as_raw(), matches!(raw.memory(), TextureMemory::External))
        };
        if is_external && !self.allows_imported {
            let why = "a surface's texture cannot be used; render or copy to a texture of your \
                       own. For an imported one, see Job::allow_imported_textures";
            return Err(Error::Unsupported(why.into()));
        }
        Ok(image)
    }
}

impl<'b> Deref for Job<'_, 'b> {
    type Target = Recorder<'b>;

    fn deref(&self) -> &Self::Target {
        self.recorder
    }
}

impl DerefMut for Job<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.recorder
    }
}
