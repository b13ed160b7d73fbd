//! Buffers and images in the viewer's own allocator.

use std::rc::Rc;

use anyhow::{Context as _, Result};
use ash::vk;
use bytemuck::Pod;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};

use crate::context::{Context, Owned};

pub const WHOLE_IMAGE: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};
pub const FIRST_LAYER: vk::ImageSubresourceLayers = vk::ImageSubresourceLayers {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    mip_level: 0,
    base_array_layer: 0,
    layer_count: 1,
};

struct Memory(Rc<Context>, Allocation);

impl Memory {
    fn new(
        context: &Rc<Context>,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Self> {
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let description = AllocationCreateDesc {
            name: "viewer",
            requirements,
            location,
            linear,
            allocation_scheme,
        };
        Ok(Self(context.clone(), context.allocator.borrow_mut().allocate(&description)?))
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        _ = self.0.allocator.borrow_mut().free(std::mem::take(&mut self.1));
    }
}

pub struct Buffer {
    pub handle: Owned<vk::Buffer>,
    pub size: u64,
    memory: Memory,
}

impl Buffer {
    pub fn new(context: &Rc<Context>, size: u64, location: MemoryLocation) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        let usage = Usage::STORAGE_BUFFER
            | Usage::INDIRECT_BUFFER
            | Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST;
        let (device, info) =
            (&context.device, vk::BufferCreateInfo::default().size(size).usage(usage));
        unsafe {
            let handle =
                context.own(device.create_buffer(&info, None)?, ash::Device::destroy_buffer);
            let memory = Memory::new(
                context,
                device.get_buffer_memory_requirements(*handle),
                location,
                true,
            )?;
            device.bind_buffer_memory(*handle, memory.1.memory(), memory.1.offset())?;
            Ok(Self { handle, size, memory })
        }
    }

    /// A buffer on the device that holds `data`. Waits for the copy.
    pub fn upload(context: &Rc<Context>, data: &[u8]) -> Result<Self> {
        let mut staging = Self::new(context, data.len() as u64, MemoryLocation::CpuToGpu)?;
        let buffer = Self::new(context, staging.size, MemoryLocation::GpuOnly)?;
        staging.mapped()?.copy_from_slice(data);
        let (device, (_pool, commands)) = (&context.device, context.commands()?);
        let written = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::TRANSFER_WRITE)
            .dst_access_mask(vk::AccessFlags::MEMORY_READ);
        let (from, to) = (vk::PipelineStageFlags::TRANSFER, vk::PipelineStageFlags::ALL_COMMANDS);
        unsafe {
            device.begin_command_buffer(commands, &Default::default())?;
            let all = vk::BufferCopy::default().size(buffer.size);
            device.cmd_copy_buffer(commands, *staging.handle, *buffer.handle, &[all]);
            device.cmd_pipeline_barrier(
                commands,
                from,
                to,
                Default::default(),
                &[written],
                &[],
                &[],
            );
            device.end_command_buffer(commands)?;
            let submit = vk::SubmitInfo::default().command_buffers(std::slice::from_ref(&commands));
            device.queue_submit(context.queue, &[submit], vk::Fence::null())?;
            device.queue_wait_idle(context.queue)?;
        }
        Ok(buffer)
    }

    pub fn mapped(&mut self) -> Result<&mut [u8]> {
        let bytes = self.memory.1.mapped_slice_mut().context("the buffer is not mapped")?;
        Ok(&mut bytes[..self.size as usize])
    }

    /// The whole buffer, as vkprim takes it.
    ///
    /// # Safety
    /// The buffer outlives the commands that name the slice.
    pub unsafe fn slice<T: Pod>(&self) -> vkprim::Slice<T> {
        unsafe { vkprim::Slice::from_raw(*self.handle, 0, self.size / size_of::<T>() as u64) }
    }
}

/// An image to draw into, and then to sample or copy.
pub struct Image {
    pub view: Owned<vk::ImageView>,
    pub handle: Owned<vk::Image>,
    _memory: Memory,
}

impl Image {
    pub fn new(context: &Rc<Context>, format: vk::Format, size: vk::Extent2D) -> Result<Self> {
        use vk::ImageUsageFlags as Usage;
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(size.into())
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(Usage::COLOR_ATTACHMENT | Usage::SAMPLED | Usage::TRANSFER_SRC);
        let device = &context.device;
        unsafe {
            let handle = context.own(device.create_image(&info, None)?, ash::Device::destroy_image);
            let needs = device.get_image_memory_requirements(*handle);
            let memory = Memory::new(context, needs, MemoryLocation::GpuOnly, false)?;
            device.bind_image_memory(*handle, memory.1.memory(), memory.1.offset())?;
            let info = vk::ImageViewCreateInfo::default()
                .image(*handle)
                .view_type(vk::ImageViewType::TYPE_2D)
                .format(format)
                .subresource_range(WHOLE_IMAGE);
            let view = context
                .own(device.create_image_view(&info, None)?, ash::Device::destroy_image_view);
            Ok(Self { view, handle, _memory: memory })
        }
    }
}
