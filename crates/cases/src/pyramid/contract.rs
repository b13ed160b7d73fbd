//! What a pyramid costs, and what it refuses.

use anyhow::{Result, ensure};
use vkprim::testing::{self, Step};
use vkprim::{Access, Pyramid, TexelFormat, TextureReduce};
use vkprim_suite::operators::{moments, spread};
use vkprim_suite::probe::{self, Probe};
use vkprim_suite::pyramid::twin::level_size;
use vkprim_suite::{Case, Depth, Rig, expect_error, same};

use super::cases::case;
use crate::scan::check_cost;

const FORMAT: TexelFormat<f32> = TexelFormat::R32_FLOAT;
const UHD: [u32; 2] = [3840, 2160];

pub fn cases() -> Vec<Case> {
    vec![
        case("each_texel_is_read_once", Depth::Normal, |rig| read_once(rig, [331, 190])),
        case("each_texel_of_3840_by_2160_is_read_once", Depth::Full, |rig| read_once(rig, UHD)),
        case("dispatches_keep_to_the_storage_images", Depth::Normal, dispatches),
        case("bad_arguments_are_refused", Depth::Normal, bad_arguments_are_refused),
    ]
}

fn read_once(rig: &Rig, size: [u32; 2]) -> Result<()> {
    const DATA: [&str; 7] =
        ["image", "level_0", "level_1", "level_2", "level_3", "level_4", "level_5"];
    let probe = Probe::new(rig)?;
    let (rig, texels) = (&probe.rig, size[0] as usize * size[1] as usize);
    let source = rig.gpu.upload_image(FORMAT, size, &vec![0f32; texels])?;
    let pyramid = Pyramid::max(FORMAT).max_size(size).build(rig.device())?;
    let image = rig.gpu.storage_image(FORMAT, level_size(size, 1), pyramid.levels(size))?;
    let scratch = rig.scratch(pyramid.scratch())?;
    for levels in [pyramid.levels(size), 3] {
        let traffic = check_cost(&probe, pyramid.cost(size, levels), &DATA, |rec| {
            pyramid.record(rec, source.texture(), &image.levels()[..levels as usize], scratch.slice)
        })?;
        let fetched = probe::bytes(&traffic, |traffic| traffic.binding == "image");
        same("the bytes of the source", &[fetched], &[4 * texels as u64])?;
    }
    Ok(())
}

/// The commands are recorded, and never run.
fn dispatches(rig: &Rig) -> Result<()> {
    let rig = &rig.untuned("pyramid")?;
    let image = rig.gpu.storage_image(FORMAT, UHD, 12)?;
    for (images, most) in [(4, 3), (8, 2)] {
        if images > rig.device().limits().max_storage_images {
            continue;
        }
        let rig = rig.limited(|limits| limits.max_storage_images = images)?;
        let pyramid = Pyramid::max(FORMAT).max_size(UHD).build(rig.device())?;
        let scratch = rig.scratch(pyramid.scratch())?;
        let commands = rig.record(|rec| {
            pyramid.record(rec, image.texture(), &image.levels()[1..], scratch.slice)
        })?;
        let written = testing::trace(&commands).iter().filter_map(|step| match step {
            Step::Dispatch { touches, .. } => {
                Some(touches.iter().filter(|touch| touch.access == Access::COMPUTE_WRITE).count())
            }
            _ => None,
        });
        let written = Vec::from_iter(written);
        ensure!(
            written.len() == most && written.iter().all(|&bound| bound <= images as usize),
            "with {images} storage images, the dispatches bind {written:?}"
        );
    }
    Ok(())
}

fn bad_arguments_are_refused(rig: &Rig) -> Result<()> {
    let (gpu, device) = (&rig.gpu, rig.device());
    let max = |format| Pyramid::max::<f32>(format);
    expect_error(max(FORMAT).build(device), "call max_size")?;
    expect_error(max(FORMAT).max_size([u32::MAX; 2]).build(device), "over 2^31")?;
    expect_error(max(TexelFormat::RGBA8_SRGB).max_size([4, 4]).build(device), "cannot write")?;
    // SAFETY: neither is built.
    let (of_reduction, as_reduction) = unsafe {
        (Pyramid::custom(moments::OPERATOR, FORMAT), TextureReduce::custom(spread::OPERATOR))
    };
    expect_error(of_reduction.max_size([4, 4]).build(device), "for another operation")?;
    expect_error(as_reduction.max_size([4, 4]).build(device), "for another operation")?;

    expect_error(gpu.storage_image(FORMAT, [0, 4], 1), "must have texels")?;
    expect_error(gpu.storage_image(FORMAT, [9, 4], 0), "1 to 4 mip levels, not 0")?;
    expect_error(gpu.storage_image(FORMAT, [9, 4], 5), "1 to 4 mip levels, not 5")?;
    expect_error(gpu.storage_image(TexelFormat::D32_FLOAT, [9, 4], 1), "cannot write")?;
    let (source, image) =
        (gpu.upload_image(FORMAT, [9, 4], &[0f32; 36])?, gpu.storage_image(FORMAT, [9, 4], 4)?);
    expect_error(gpu.read_level::<f32>(&source, 0), "only sampled")?;
    expect_error(gpu.read_level::<f32>(&image, 4), "no level 4")?;
    expect_error(gpu.read_level::<f64>(&image, 3), "not a whole number")?;
    expect_error(gpu.write_level(&image, 1, &[0f32; 9]), "takes 32 bytes")?;
    expect_error(gpu.read_level::<()>(&image, 0), "elements of 0")?;

    let pyramid = max(FORMAT).max_size([9, 4]).build(device)?;
    let (scratch, texture) = (rig.scratch(pyramid.scratch())?, source.texture());
    let run =
        |texture, levels: &[_]| rig.run(|rec| pyramid.record(rec, texture, levels, scratch.slice));
    let levels = image.levels().to_vec();
    expect_error(run(texture, &levels), "build with from_level_0")?;
    expect_error(
        run(texture, &[levels[1], levels[3]]),
        "level 2 of a texture of [9, 4], which has [2, 1]",
    )?;
    expect_error(run(texture, &[&levels[1..], &levels[3..]].concat()), "4 levels were given")?;
    expect_error(run(texture.region([0, 0], [0, 4])?, &[]), "has no pyramid")?;
    let other = gpu.storage_image(TexelFormat::RGBA8_UNORM, [10, 4], 2)?;
    expect_error(run(texture, &other.levels()[..1]), "has the size [10, 4]")?;
    expect_error(run(other.texture(), &[]), "raise max_size")?;
    let other = gpu.storage_image(TexelFormat::RGBA8_UNORM, [4, 2], 1)?;
    expect_error(run(texture, other.levels()), "was built for R32_SFLOAT")?;
    drop(image);
    expect_error(run(texture, &levels[1..]), "was dropped")
}
