//! Mip levels the usual way, which the benchmarks hold pyramids against.

use ash::vk::{self, ImageLayout as Layout};

use super::image::Image;
use super::image_memory::{AT_REST, COPYING_IN, COPYING_OUT, features_of};
use super::open::Gpu;
use crate::device::{Result, ensure};
use crate::record::Recorder;
use crate::types::level_size;

/// Blits each level of a storage image to the next with a linear filter, with the barriers that a
/// renderer would record.
///
/// # Safety
/// `rec` is of `gpu`, and is not within a chain.
pub unsafe fn blit_levels(gpu: &Gpu, rec: &mut Recorder, image: &Image<f32>) -> Result<()> {
    use vk::FormatFeatureFlags as Feature;
    let (memory, levels) = (gpu.memory_with_level(image, 1)?, image.levels().len() as u32);
    let needed = Feature::BLIT_SRC | Feature::BLIT_DST | Feature::SAMPLED_IMAGE_FILTER_LINEAR;
    ensure!(
        gpu.context.adapter.has_graphics
            && features_of(&gpu.context, memory.format).contains(needed),
        Unsupported,
        "this queue cannot blit {:?} with a linear filter",
        memory.format
    );
    rec.keep("the image", image.texture().view.lease)?;
    let corners = |level| {
        let [x, y] = level_size(memory.size, level).map(|side| side as i32);
        [vk::Offset3D::default(), vk::Offset3D { x, y, z: 1 }]
    };
    let (commands, image) = (rec.commands, memory.image);
    // SAFETY: each level is in the layout that the command before left it in.
    unsafe {
        memory.transition(commands, 0..1, AT_REST, COPYING_OUT);
        memory.transition(
            commands,
            1..levels,
            (AT_REST.0, AT_REST.1, Layout::UNDEFINED),
            COPYING_IN,
        );
        for level in 1..levels {
            let blit = [vk::ImageBlit {
                src_subresource: memory.layers(level - 1),
                src_offsets: corners(level - 1),
                dst_subresource: memory.layers(level),
                dst_offsets: corners(level),
            }];
            let (from, to, filter) = (COPYING_OUT.2, COPYING_IN.2, vk::Filter::LINEAR);
            gpu.context.vk.cmd_blit_image(commands, image, from, image, to, &blit, filter);
            memory.transition(commands, level..level + 1, COPYING_IN, COPYING_OUT);
        }
        memory.transition(commands, 0..levels, COPYING_OUT, AT_REST);
    }
    Ok(())
}
