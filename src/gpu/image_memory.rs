//! A Vulkan image with its memory and views, and the commands that move its texels.

use std::ops::Range;
use std::sync::Arc;

use ash::vk::{self, AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stage};
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::Allocation;

use super::context::Context;
use crate::device::{Result, ensure, failed};
use crate::types::{TexelFormat, level_size};

/// One side of a layout transition.
pub(super) type State = (Stage, Access, Layout);

const FRESH: State = (Stage::TOP_OF_PIPE, Access::empty(), Layout::UNDEFINED);
pub(super) const COPYING_IN: State =
    (Stage::TRANSFER, Access::TRANSFER_WRITE, Layout::TRANSFER_DST_OPTIMAL);
pub(super) const COPYING_OUT: State =
    (Stage::TRANSFER, Access::TRANSFER_READ, Layout::TRANSFER_SRC_OPTIMAL);
/// A storage image between any two commands.
pub(super) const AT_REST: State = (
    Stage::ALL_COMMANDS,
    Access::from_raw(Access::MEMORY_READ.as_raw() | Access::MEMORY_WRITE.as_raw()),
    Layout::GENERAL,
);

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Sampled,
    Storage { levels: u32 },
}

pub(super) struct ImageMemory {
    pub context: Arc<Context>,
    pub image: vk::Image,
    /// Of all levels.
    pub view: vk::ImageView,
    /// Only a storage image has these.
    pub level_views: Vec<vk::ImageView>,
    pub format: vk::Format,
    pub texel_bytes: u64,
    pub size: [u32; 2],
    pub layout: Layout,
    allocation: Option<Allocation>,
}

impl ImageMemory {
    pub fn new<T>(
        context: &Arc<Context>,
        TexelFormat { format, bytes, .. }: TexelFormat<T>,
        size @ [width, height]: [u32; 2],
        purpose: Purpose,
    ) -> Result<Self> {
        use vk::ImageUsageFlags as Usage;
        check_support(context, format, size, purpose)?;
        let (levels, layout, usage) = match purpose {
            Purpose::Sampled => (1, Layout::SHADER_READ_ONLY_OPTIMAL, Usage::empty()),
            Purpose::Storage { levels } => {
                (levels, Layout::GENERAL, Usage::STORAGE | Usage::TRANSFER_SRC)
            }
        };
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width, height, depth: 1 })
            .mip_levels(levels)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(Usage::SAMPLED | Usage::TRANSFER_DST | usage);
        let vk = &context.vk;
        // SAFETY: the format and size were checked, and the memory meets the image's requirements.
        unsafe {
            // Filled in step by step, so that `drop` frees whatever exists when a step fails.
            let mut this = Self {
                image: vk.create_image(&info, None).map_err(failed("vkCreateImage"))?,
                context: context.clone(),
                view: vk::ImageView::null(),
                level_views: Vec::new(),
                format,
                texel_bytes: bytes,
                size,
                layout,
                allocation: None,
            };
            let needs = vk.get_image_memory_requirements(this.image);
            context.check_size(needs.size)?;
            let memory =
                this.allocation.insert(context.allocate(needs, MemoryLocation::GpuOnly, false)?);
            let bound = vk.bind_image_memory(this.image, memory.memory(), memory.offset());
            bound.map_err(failed("vkBindImageMemory"))?;
            this.view = this.create_view(0..levels)?;
            if let Purpose::Storage { .. } = purpose {
                for level in 0..levels {
                    this.level_views.push(this.create_view(level..level + 1)?);
                }
            }
            Ok(this)
        }
    }

    /// Copies a sampled image's texels in, and leaves it in its layout for compute shaders.
    ///
    /// # Safety
    /// `commands` is being recorded, and `source` holds every texel from its start.
    pub unsafe fn fill(&self, commands: vk::CommandBuffer, source: vk::Buffer) {
        let (vk, region) = (&self.context.vk, [self.region(0)]);
        let sampling = (Stage::COMPUTE_SHADER, Access::SHADER_READ, self.layout);
        unsafe {
            self.transition(commands, 0..1, FRESH, COPYING_IN);
            vk.cmd_copy_buffer_to_image(commands, source, self.image, COPYING_IN.2, &region);
            self.transition(commands, 0..1, COPYING_IN, sampling);
        }
    }

    /// # Safety
    /// `commands` is being recorded.
    pub unsafe fn begin_as_storage(&self, commands: vk::CommandBuffer) {
        unsafe { self.transition(commands, 0..self.level_views.len() as u32, FRESH, AT_REST) };
    }

    /// # Safety
    /// `commands` is being recorded, and `source` holds the texels of `level` of this storage image.
    pub unsafe fn copy_in(&self, commands: vk::CommandBuffer, source: vk::Buffer, level: u32) {
        let (vk, region) = (&self.context.vk, [self.region(level)]);
        unsafe {
            self.transition(commands, level..level + 1, AT_REST, COPYING_IN);
            vk.cmd_copy_buffer_to_image(commands, source, self.image, COPYING_IN.2, &region);
            self.transition(commands, level..level + 1, COPYING_IN, AT_REST);
        }
    }

    /// # Safety
    /// As for [`Self::copy_in`], with room in `target`.
    pub unsafe fn copy_out(&self, commands: vk::CommandBuffer, target: vk::Buffer, level: u32) {
        let (vk, region) = (&self.context.vk, [self.region(level)]);
        unsafe {
            self.transition(commands, level..level + 1, AT_REST, COPYING_OUT);
            vk.cmd_copy_image_to_buffer(commands, self.image, COPYING_OUT.2, target, &region);
            self.transition(commands, level..level + 1, COPYING_OUT, AT_REST);
        }
    }

    /// # Safety
    /// `commands` is being recorded, and the levels are as `from` says.
    pub unsafe fn transition(
        &self,
        commands: vk::CommandBuffer,
        levels: Range<u32>,
        from: State,
        to: State,
    ) {
        let barrier = vk::ImageMemoryBarrier::default()
            .src_access_mask(from.1)
            .dst_access_mask(to.1)
            .old_layout(from.2)
            .new_layout(to.2)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .image(self.image)
            .subresource_range(self.range(levels));
        let (vk, flags) = (&self.context.vk, vk::DependencyFlags::empty());
        unsafe { vk.cmd_pipeline_barrier(commands, from.0, to.0, flags, &[], &[], &[barrier]) };
    }

    pub fn layers(&self, level: u32) -> vk::ImageSubresourceLayers {
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(self.aspect());
        layers.mip_level(level).layer_count(1)
    }

    fn aspect(&self) -> vk::ImageAspectFlags {
        match self.format {
            vk::Format::D16_UNORM | vk::Format::D32_SFLOAT => vk::ImageAspectFlags::DEPTH,
            _ => vk::ImageAspectFlags::COLOR,
        }
    }

    fn range(&self, levels: Range<u32>) -> vk::ImageSubresourceRange {
        let range = vk::ImageSubresourceRange::default().aspect_mask(self.aspect()).layer_count(1);
        range.base_mip_level(levels.start).level_count(levels.end - levels.start)
    }

    fn region(&self, level: u32) -> vk::BufferImageCopy {
        let [width, height] = level_size(self.size, level);
        let region = vk::BufferImageCopy::default().image_subresource(self.layers(level));
        region.image_extent(vk::Extent3D { width, height, depth: 1 })
    }

    fn create_view(&self, levels: Range<u32>) -> Result<vk::ImageView> {
        let info = vk::ImageViewCreateInfo::default()
            .image(self.image)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(self.format)
            .subresource_range(self.range(levels));
        // SAFETY: the image has its memory, and these levels.
        unsafe { self.context.vk.create_image_view(&info, None) }
            .map_err(failed("vkCreateImageView"))
    }
}

pub(super) fn features_of(context: &Context, format: vk::Format) -> vk::FormatFeatureFlags {
    let (instance, physical) = (&context.instance.vk, context.adapter.physical);
    // SAFETY: the physical device came from this instance.
    unsafe { instance.get_physical_device_format_properties(physical, format) }
        .optimal_tiling_features
}

fn check_support(
    context: &Context,
    format: vk::Format,
    [width, height]: [u32; 2],
    purpose: Purpose,
) -> Result<()> {
    use vk::FormatFeatureFlags as Feature;
    let (name, most) =
        (&context.adapter.info.name, context.adapter.properties.limits.max_image_dimension2_d);
    ensure!(
        width.max(height) <= most,
        LimitExceeded,
        "an image of {width} by {height} is over the limit of {most} each way on {name}"
    );
    let offered = features_of(context, format);
    let can_sample = offered.contains(Feature::SAMPLED_IMAGE | Feature::TRANSFER_DST);
    ensure!(can_sample, Unsupported, "{name} cannot sample {format:?}");
    ensure!(
        matches!(purpose, Purpose::Sampled)
            || offered.contains(Feature::STORAGE_IMAGE | Feature::TRANSFER_SRC),
        Unsupported,
        "{name} has no storage images of {format:?}"
    );
    Ok(())
}

impl Drop for ImageMemory {
    fn drop(&mut self) {
        // SAFETY: commands that name the image hold a share in it, or have finished.
        unsafe {
            for &view in self.level_views.iter().chain([&self.view]) {
                self.context.vk.destroy_image_view(view, None);
            }
            self.context.vk.destroy_image(self.image, None);
        }
        if let Some(allocation) = self.allocation.take() {
            self.context.free(allocation);
        }
    }
}
