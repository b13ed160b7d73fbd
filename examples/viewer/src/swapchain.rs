//! Copies finished frames to the window.

use std::rc::Rc;

use anyhow::{Context as _, Result, ensure};
use ash::{khr, vk};

use crate::context::{Context, Owned};
use crate::frame::Frame;
use crate::memory::{FIRST_LAYER, WHOLE_IMAGE};

pub struct Swapchain {
    context: Rc<Context>,
    api: khr::swapchain::Device,
    handle: vk::SwapchainKHR,
    /// Each with the semaphore that its presentation waits for.
    images: Vec<(vk::Image, Owned<vk::Semaphore>)>,
    pub size: vk::Extent2D,
}

impl Swapchain {
    /// `size` counts only where the surface has none of its own.
    pub fn new(context: &Rc<Context>, size: vk::Extent2D) -> Result<Self> {
        let surface = context.surface.context("the context has no window")?;
        let surfaces = khr::surface::Instance::new(&context.entry, &context.instance);
        let offers = unsafe {
            surfaces.get_physical_device_surface_capabilities(context.physical, surface)
        }?;
        let formats =
            unsafe { surfaces.get_physical_device_surface_formats(context.physical, surface) }?;
        // Splats' colours are already encoded for display.
        let plain = [vk::Format::B8G8R8A8_UNORM, vk::Format::R8G8B8A8_UNORM];
        let format = formats.iter().find(|offer| plain.contains(&offer.format));
        let format = format.context("the window offers no 8-bit UNORM format")?;
        let usage = vk::ImageUsageFlags::TRANSFER_DST;
        ensure!(offers.supported_usage_flags.contains(usage), "the window cannot be copied to");

        let size =
            if offers.current_extent.width == u32::MAX { size } else { offers.current_extent };
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface)
            .min_image_count(offers.min_image_count.max(2))
            .image_format(format.format)
            .image_color_space(format.color_space)
            .image_extent(size)
            .image_array_layers(1)
            .image_usage(usage)
            .pre_transform(offers.current_transform)
            .composite_alpha(vk::CompositeAlphaFlagsKHR::OPAQUE)
            .present_mode(vk::PresentModeKHR::FIFO);
        let api = khr::swapchain::Device::new(&context.instance, &context.device);
        let handle = unsafe { api.create_swapchain(&info, None) }?;
        let mut swapchain =
            Self { context: context.clone(), api, handle, images: Vec::new(), size };
        for image in unsafe { swapchain.api.get_swapchain_images(handle) }? {
            swapchain.images.push((image, context.semaphore()?));
        }
        Ok(swapchain)
    }

    /// Submits and shows `frame`. False if the swapchain no longer fits the window.
    pub fn show(&self, frame: &Frame) -> Result<bool> {
        let acquired = unsafe {
            self.api.acquire_next_image(self.handle, u64::MAX, *frame.acquired, vk::Fence::null())
        };
        let index = match acquired {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => return Ok(false),
            other => other?.0,
        };
        let (image, drawn) = &self.images[index as usize];
        self.record_copy(frame, *image);
        frame.submit(Some(**drawn))?;

        let (drawn, handles, indices) = ([**drawn], [self.handle], [index]);
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&drawn)
            .swapchains(&handles)
            .image_indices(&indices);
        match unsafe { self.api.queue_present(self.context.queue, &info) } {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => Ok(false),
            suboptimal => Ok(!suboptimal?),
        }
    }

    fn record_copy(&self, frame: &Frame, image: vk::Image) {
        use vk::{ImageLayout as Layout, PipelineStageFlags as Stage};
        let (device, commands) = (&self.context.device, frame.commands);
        let barrier = vk::ImageMemoryBarrier::default().image(image).subresource_range(WHOLE_IMAGE);
        let (written, layout) = (vk::AccessFlags::TRANSFER_WRITE, Layout::TRANSFER_DST_OPTIMAL);
        let before = barrier.dst_access_mask(written).new_layout(layout);
        let after =
            barrier.src_access_mask(written).old_layout(layout).new_layout(Layout::PRESENT_SRC_KHR);
        let end = vk::Offset3D { x: self.size.width as i32, y: self.size.height as i32, z: 1 };
        let all = vk::ImageBlit::default()
            .src_subresource(FIRST_LAYER)
            .src_offsets([Default::default(), end])
            .dst_subresource(FIRST_LAYER)
            .dst_offsets([Default::default(), end]);
        let (source, flags) = (*frame.exposed.image.handle, vk::DependencyFlags::empty());
        unsafe {
            device.cmd_pipeline_barrier(
                commands,
                Stage::TRANSFER,
                Stage::TRANSFER,
                flags,
                &[],
                &[],
                &[before],
            );
            device.cmd_blit_image(
                commands,
                source,
                Layout::TRANSFER_SRC_OPTIMAL,
                image,
                layout,
                &[all],
                vk::Filter::NEAREST,
            );
            device.cmd_pipeline_barrier(
                commands,
                Stage::TRANSFER,
                Stage::BOTTOM_OF_PIPE,
                flags,
                &[],
                &[],
                &[after],
            );
        }
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        self.context.wait_idle();
        unsafe { self.api.destroy_swapchain(self.handle, None) };
    }
}
