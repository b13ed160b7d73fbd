//! Draws to a PNG file, without a window.

use std::path::Path;

use anyhow::{Context as _, Result};
use ash::vk;
use gpu_allocator::MemoryLocation;
use splats::Camera;

use crate::Settings;
use crate::context::Context;
use crate::memory::{Buffer, FIRST_LAYER};
use crate::renderer::Renderer;

pub fn save(settings: &Settings, path: &Path) -> Result<()> {
    let vk::Extent2D { width, height } = settings.size;
    let context = Context::new(None, settings.validate)?;
    let mut renderer = Renderer::new(&context, &settings.scene, settings.order, settings.size)?;
    let bytes = 4 * u64::from(width) * u64::from(height);
    let mut pixels = Buffer::new(&context, bytes, MemoryLocation::GpuToCpu)?;

    // As in a window, the frame follows others that are still in flight, and reuses their memory.
    for turn in [2.0, 1.0] {
        renderer
            .record(&Camera { yaw: settings.camera.yaw + turn, ..settings.camera })?
            .submit(None)?;
    }
    let frame = renderer.record(&settings.camera)?;
    let all = vk::BufferImageCopy::default()
        .image_subresource(FIRST_LAYER)
        .image_extent(settings.size.into());
    let copied = vk::MemoryBarrier::default()
        .src_access_mask(vk::AccessFlags::TRANSFER_WRITE)
        .dst_access_mask(vk::AccessFlags::HOST_READ);
    let (from, to) = (vk::PipelineStageFlags::TRANSFER, vk::PipelineStageFlags::HOST);
    let (image, layout) = (*frame.exposed.image.handle, vk::ImageLayout::TRANSFER_SRC_OPTIMAL);
    let (device, commands) = (&context.device, frame.commands);
    unsafe {
        device.cmd_copy_image_to_buffer(commands, image, layout, *pixels.handle, &[all]);
        device.cmd_pipeline_barrier(commands, from, to, Default::default(), &[copied], &[], &[]);
    }
    frame.submit(None)?;
    frame.wait()?;

    let rgb =
        Vec::from_iter(pixels.mapped()?.chunks(4).flat_map(|rgba| [rgba[0], rgba[1], rgba[2]]));
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&rgb)?;
    writer.finish()?;
    std::fs::write(path, file).with_context(|| format!("cannot write {}", path.display()))
}
