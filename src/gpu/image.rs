//! Sampled images.

use std::marker::PhantomData;
use std::sync::Arc;

use ash::vk::{self, Handle};
use bytemuck::Pod;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::Allocation;

use super::Context;
use crate::device::{Share, ensure, failed};
use crate::tile::texels;
use crate::{Gpu, ImageView, RawImageView, Result, Texel, Texture};

const LAYOUT: vk::ImageLayout = vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL;

/// The format of an [`Image`], whose texels shaders read as `T`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TexelFormat<T> {
    format: vk::Format,
    bytes: u64,
    texel: PhantomData<fn() -> T>,
}

macro_rules! formats {
    ($($texel:ty { $($name:ident = $format:ident, $bytes:literal;)* })*) => {$(
        impl TexelFormat<$texel> {$(
            #[doc = concat!("`VK_FORMAT_", stringify!($format), "`.")]
            pub const $name: Self =
                Self { format: vk::Format::$format, bytes: $bytes, texel: PhantomData };
        )*}
    )*};
}

formats! {
    f32 {
        RGBA8_UNORM = R8G8B8A8_UNORM, 4;
        RGBA8_SRGB = R8G8B8A8_SRGB, 4;
        RGBA16_FLOAT = R16G16B16A16_SFLOAT, 8;
        R32_FLOAT = R32_SFLOAT, 4;
        RGBA32_FLOAT = R32G32B32A32_SFLOAT, 16;
        B10G11R11_UFLOAT = B10G11R11_UFLOAT_PACK32, 4;
        D16_UNORM = D16_UNORM, 2;
        D32_FLOAT = D32_SFLOAT, 4;
    }
    u32 {
        RGBA8_UINT = R8G8B8A8_UINT, 4;
        RGBA16_UINT = R16G16B16A16_UINT, 8;
        R32_UINT = R32_UINT, 4;
    }
    i32 {
        R32_SINT = R32_SINT, 4;
    }
}

/// A sampled 2D image on the device. Commands that name it keep it alive.
#[derive(Clone)]
pub struct Image<T> {
    texture: Texture<T>,
    _memory: Share,
}

impl<T: Texel> Image<T> {
    /// All of it. Recording the texture after the image is dropped is an error.
    pub fn texture(&self) -> Texture<T> {
        self.texture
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
        let (given, needed) = (size_of_val(data) as u64, texels(size).saturating_mul(format.bytes));
        ensure!(
            given == needed && needed > 0,
            InvalidArgument,
            "an image of {size:?} must have texels and takes {needed} bytes, but was given {given}"
        );
        let memory = ImageMemory::new(&self.context, format.format, size)?;
        let staged = self.upload(data)?;
        self.run(|job| {
            // SAFETY: the buffer holds every texel, and both outlive the submission.
            unsafe { memory.fill(job.commands, staged.slice().buffer, size) };
            Ok(())
        })?;
        let view = RawImageView::from_raw(memory.view.as_raw());
        let memory: Share = Arc::new(memory);
        // SAFETY: the view is as `ImageMemory::new` and `fill` left it, and the lease keeps it
        // alive.
        let texture = unsafe {
            let mut view = ImageView::from_raw(view, LAYOUT.as_raw());
            view.lease = Some(self.device.core.leases.grant(&memory));
            Texture::new(view, size)
        };
        Ok(Image { texture, _memory: memory })
    }
}

/// A Vulkan image with its memory and view.
struct ImageMemory {
    context: Arc<Context>,
    image: vk::Image,
    view: vk::ImageView,
    allocation: Option<Allocation>,
    range: vk::ImageSubresourceRange,
}

impl ImageMemory {
    fn new(context: &Arc<Context>, format: vk::Format, [width, height]: [u32; 2]) -> Result<Self> {
        let (name, most) =
            (&context.adapter.info.name, context.adapter.properties.limits.max_image_dimension2_d);
        ensure!(
            width.max(height) <= most,
            LimitExceeded,
            "an image of {width} by {height} is over the limit of {most} each way on {name}"
        );
        let physical = context.adapter.physical;
        // SAFETY: the physical device came from this instance.
        let offered =
            unsafe { context.instance.vk.get_physical_device_format_properties(physical, format) };
        let needed = vk::FormatFeatureFlags::SAMPLED_IMAGE | vk::FormatFeatureFlags::TRANSFER_DST;
        ensure!(
            offered.optimal_tiling_features.contains(needed),
            Unsupported,
            "{name} cannot sample {format:?}"
        );
        let is_depth = matches!(format, vk::Format::D16_UNORM | vk::Format::D32_SFLOAT);
        let aspect =
            if is_depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
        let range =
            vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width, height, depth: 1 })
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST);
        let vk = &context.vk;
        // SAFETY: the format and size were checked, and the memory meets the image's requirements.
        unsafe {
            let image = vk.create_image(&info, None).map_err(failed("vkCreateImage"))?;
            let view = vk::ImageView::null();
            let mut this = Self { context: context.clone(), image, view, allocation: None, range };
            let needs = vk.get_image_memory_requirements(image);
            context.check_size(needs.size)?;
            let memory =
                this.allocation.insert(context.allocate(needs, MemoryLocation::GpuOnly, false)?);
            let bound = vk.bind_image_memory(image, memory.memory(), memory.offset());
            bound.map_err(failed("vkBindImageMemory"))?;
            let info = vk::ImageViewCreateInfo::default()
                .image(image)
                .view_type(vk::ImageViewType::TYPE_2D)
                .format(format)
                .subresource_range(range);
            this.view = vk.create_image_view(&info, None).map_err(failed("vkCreateImageView"))?;
            Ok(this)
        }
    }

    /// Copies the texels in, and leaves the image in [`LAYOUT`] for compute shaders.
    ///
    /// # Safety
    /// `commands` is being recorded, and `source` holds every texel from its start.
    unsafe fn fill(&self, commands: vk::CommandBuffer, source: vk::Buffer, size: [u32; 2]) {
        use vk::{AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage};
        let vk = &self.context.vk;
        let transition = |from: (Stage, Access, Layout), to: (Stage, Access, Layout)| {
            let barrier = vk::ImageMemoryBarrier::default()
                .src_access_mask(from.1)
                .dst_access_mask(to.1)
                .old_layout(from.2)
                .new_layout(to.2)
                .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                .image(self.image)
                .subresource_range(self.range);
            let flags = vk::DependencyFlags::empty();
            unsafe { vk.cmd_pipeline_barrier(commands, from.0, to.0, flags, &[], &[], &[barrier]) };
        };
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(self.range.aspect_mask);
        let region = vk::BufferImageCopy::default()
            .image_subresource(layers.layer_count(1))
            .image_extent(vk::Extent3D { width: size[0], height: size[1], depth: 1 });
        let copying = (Stage::TRANSFER, Access::TRANSFER_WRITE, Layout::TRANSFER_DST_OPTIMAL);
        transition((Stage::TOP_OF_PIPE, Access::empty(), Layout::UNDEFINED), copying);
        unsafe { vk.cmd_copy_buffer_to_image(commands, source, self.image, copying.2, &[region]) };
        transition(copying, (Stage::COMPUTE_SHADER, Access::SHADER_READ, LAYOUT));
    }
}

impl Drop for ImageMemory {
    fn drop(&mut self) {
        // SAFETY: commands that name the image hold a share in it, or have finished.
        unsafe {
            self.context.vk.destroy_image_view(self.view, None);
            self.context.vk.destroy_image(self.image, None);
        }
        if let Some(allocation) = self.allocation.take() {
            self.context.free(allocation);
        }
    }
}
