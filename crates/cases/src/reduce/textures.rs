//! Cases for the reduction of a texture.

use anyhow::{Context, Result, ensure};
use bytemuck::Pod;
use vkprim::{Error, Reduce, TexelFormat, TextureReduce};
use vkprim_suite::operators::moments;
use vkprim_suite::probe::Probe;
use vkprim_suite::reduce::twin;
use vkprim_suite::scan::numbers::random_bits;
use vkprim_suite::{Case, Depth, Rig, expect_error, same};

use super::small;
use crate::scan::check_cost;

pub fn cases() -> Vec<Case> {
    let case = Case::in_group("reduce/textures");
    vec![
        case("an_extreme_in_the_last_texel_is_found", Depth::Brief, the_last_texel),
        case("regions_match_the_cpu", Depth::Brief, regions_match_the_cpu),
        case("every_format_is_decoded", Depth::Normal, every_format_is_decoded),
        case("black_and_infinite_texels_give_the_documented_values", Depth::Normal, odd_texels),
        case("a_custom_operator_gets_coordinates_and_parameters", Depth::Brief, custom),
        case("each_texel_is_read_once", Depth::Normal, each_texel_is_read_once),
        case("bad_arguments_are_refused", Depth::Normal, bad_arguments_are_refused),
    ]
}

/// Corners and sizes within a texture of [`SIZE`].
const REGIONS: [([u32; 2], [u32; 2]); 6] = [
    ([0, 0], SIZE),
    ([5, 7], [64, 40]),
    ([3, 1], [33, 21]),
    ([130, 66], [1, 1]),
    ([9, 9], [0, 4]),
    ([17, 0], [1, 67]),
];
const SIZE: [u32; 2] = [131, 67];
const TEXELS: usize = (SIZE[0] * SIZE[1]) as usize;

/// The texels of a region row by row, each with its coordinates.
fn cut<T: Copy>(texels: &[T], origin: [u32; 2], size: [u32; 2]) -> Vec<(T, [u32; 2])> {
    let row = |y| (origin[0]..origin[0] + size[0]).map(move |x| [x, y]);
    let places = (origin[1]..origin[1] + size[1]).flat_map(row);
    places.map(|[x, y]| (texels[(y * SIZE[0] + x) as usize], [x, y])).collect()
}

fn the_last_texel(rig: &Rig) -> Result<()> {
    for size @ [width, height] in [[1, 1], [3, 3], [5, 1], [1, 4000], [4000, 1], [257, 129]] {
        let mut texels = vec![-2.0f32; (width * height) as usize];
        texels[(width * height - 1) as usize] = -1.0;
        let image = rig.gpu.upload_image(TexelFormat::R32_FLOAT, size, &texels)?;
        let found = rig.gpu.reduce_texture(Reduce::argmax::<f32>().texture(), image.texture())?;
        same("the index", &[found], &[width * height - 1])?;
    }
    Ok(())
}

fn regions_match_the_cpu(rig: &Rig) -> Result<()> {
    let (gpu, texels) = (small(rig)?.gpu, random_bits::<i32>(TEXELS, 1));
    let image = gpu.upload_image(TexelFormat::R32_SINT, SIZE, &texels)?;
    for (origin, size) in REGIONS {
        let region = image.texture().region(origin, size)?;
        let inside: Vec<i32> = cut(&texels, origin, size).iter().map(|texel| texel.0).collect();
        let sum = gpu.reduce_texture(Reduce::wide_sum::<i32>().texture(), region)?;
        same("the sum", &[sum], &[inside.iter().map(|&x| i64::from(x)).sum()])?;
        let index = gpu.reduce_texture(Reduce::argmin::<i32>().texture(), region)?;
        same("the index", &[index], &[twin::argmin(&inside)])?;
    }
    Ok(())
}

fn every_format_is_decoded(rig: &Rig) -> Result<()> {
    /// `pair` is two texels, whose channels range from `expected[0]` to `expected[1]`.
    fn check<D: Pod>(
        rig: &Rig,
        format: TexelFormat<f32>,
        pair: [D; 2],
        expected: [[f32; 3]; 2],
    ) -> Result<()> {
        let image = rig.gpu.upload_image(format, [2, 1], &pair)?;
        let got =
            rig.gpu.reduce_texture(Reduce::min_max::<[f32; 3]>().texture(), image.texture())?;
        // A depth texel has only its first channel.
        let channels = if expected[1][1].is_nan() { 1 } else { 3 };
        let close = |side: usize| {
            (0..channels).all(|channel| (got[side][channel] - expected[side][channel]).abs() < 2e-3)
        };
        ensure!(close(0) && close(1), "{format:?} gave {got:?}, not {expected:?}");
        Ok(())
    }
    let bytes = [[255u8, 0, 188, 9], [51, 255, 0, 9]];
    check(rig, TexelFormat::RGBA8_UNORM, bytes, [[0.2, 0.0, 0.0], [1.0, 1.0, 0.7373]])?;
    check(rig, TexelFormat::RGBA8_SRGB, bytes, [[0.0331, 0.0, 0.0], [1.0, 1.0, 0.5029]])?;
    let halves = [[0x3C00u16, 0xC000, 0x7BFF, 0], [0x3800, 0, 0x4200, 0]];
    check(rig, TexelFormat::RGBA16_FLOAT, halves, [[0.5, -2.0, 3.0], [1.0, 0.0, 65504.0]])?;
    let floats = [[1e9f32, -3.0, 0.25, 0.0], [2.0, 4.0, 0.5, 0.0]];
    check(rig, TexelFormat::RGBA32_FLOAT, floats, [[2.0, -3.0, 0.25], [1e9, 4.0, 0.5]])?;
    // Each channel has five bits of exponent, biased by 15, above six or five of mantissa.
    let packed = [15u32 << 6 | 16 << 17 | 14 << 27, (17 << 6) + 32];
    check(rig, TexelFormat::B10G11R11_UFLOAT, packed, [[1.0, 0.0, 0.0], [6.0, 2.0, 0.5]])?;
    let depths = [[0.25, f32::NAN, f32::NAN], [1.0, f32::NAN, f32::NAN]];
    check(rig, TexelFormat::D16_UNORM, [0xFFFFu16, 0x4000], depths)?;
    check(rig, TexelFormat::D32_FLOAT, [1.0f32, 0.25], depths)?;

    let words = random_bits::<u32>(TEXELS, 2);
    let image = rig.gpu.upload_image(TexelFormat::R32_UINT, SIZE, &words)?;
    let extremes = rig.gpu.reduce_texture(Reduce::min_max::<u32>().texture(), image.texture())?;
    same("r32ui", &extremes, &twin::min_max(&words))?;
    let image = rig.gpu.upload_image(TexelFormat::RGBA8_UINT, SIZE, &words)?;
    let sums = rig.gpu.reduce_texture(Reduce::sum::<[u32; 4]>().texture(), image.texture())?;
    let texels: Vec<_> = words.iter().map(|word| word.to_ne_bytes().map(u32::from)).collect();
    same("rgba8ui", &sums, &twin::channels(&texels, twin::sum))
}

fn odd_texels(rig: &Rig) -> Result<()> {
    let results = |texels: &[f32]| {
        let image =
            rig.gpu.upload_image(TexelFormat::R32_FLOAT, [texels.len() as u32, 1], texels)?;
        let mean = rig.gpu.reduce_texture(Reduce::mean::<f32>().texture(), image.texture())?;
        let max = rig.gpu.reduce_texture(Reduce::max::<f32>().texture(), image.texture())?;
        Ok::<_, Error>([mean, max])
    };
    same("black", &results(&[0.0])?, &[0.0, 0.0])?;
    same("finite", &results(&[1.0, 2.0, 3.0, 6.0])?, &[3.0, 6.0])?;
    same("infinite", &results(&[1.0, f32::INFINITY])?, &[f32::INFINITY; 2])?;
    let [mean, max] = results(&[1.0, f32::NAN])?;
    ensure!(mean.is_nan() && max == 1.0, "with a NaN the mean is {mean} and the maximum {max}");
    Ok(())
}

fn custom(rig: &Rig) -> Result<()> {
    let (rig, texels) = (&small(rig)?, random_bits::<u32>(TEXELS, 3));
    let image = rig.gpu.upload_image(TexelFormat::R32_UINT, SIZE, &texels)?;
    // SAFETY: the operator has no loops, arrays or optional features.
    let reduce = unsafe { TextureReduce::custom(moments::OPERATOR) }.max_size(SIZE);
    let reduce = reduce.build(rig.device())?;
    let (output, scratch) = (rig.guarded(&[[7; 4]], 1)?, rig.scratch(reduce.scratch())?);
    let params = moments::Params { centre: [60, 30] };
    for (origin, size) in REGIONS {
        let region = image.texture().region(origin, size)?;
        rig.run(|rec| reduce.with(&params)?.record(rec, region, output.slice, scratch.slice))?;
        let weigh = |(texel, [x, y]): (u32, [u32; 2])| {
            [1, x.wrapping_sub(60), y.wrapping_sub(30)].map(|weight| texel.wrapping_mul(weight))
        };
        let weighted: Vec<_> = cut(&texels, origin, size).into_iter().map(weigh).collect();
        same("moments", &output.read()?[0][..3], &twin::channels(&weighted, twin::sum))
            .with_context(|| format!("{size:?} at {origin:?}"))?;
    }
    scratch.read().map(drop)
}

fn each_texel_is_read_once(rig: &Rig) -> Result<()> {
    let probe = Probe::new(&small(rig)?)?;
    let rig = &probe.rig;
    let image = rig.gpu.upload_image(TexelFormat::RGBA8_UNORM, SIZE, &[0u32; TEXELS])?;
    let reduce = Reduce::sum::<[f32; 4]>().texture().max_size(SIZE).build(rig.device())?;
    let (output, scratch) = (rig.gpu.buffer(1)?, rig.scratch(reduce.scratch())?);
    for (origin, size) in REGIONS {
        let (region, cost) = (image.texture().region(origin, size)?, reduce.cost(size));
        same("stated bytes", &[cost.data_bytes], &[u64::from(4 * size[0] * size[1] + 16)])?;
        check_cost(&probe, cost, &["image", "target"], |rec| {
            reduce.record(rec, region, output.slice(), scratch.slice)
        })?;
    }
    Ok(())
}

fn bad_arguments_are_refused(rig: &Rig) -> Result<()> {
    let upload = |size, data: &[u32]| rig.gpu.upload_image(TexelFormat::R32_UINT, size, data);
    expect_error(upload([2, 2], &[0; 3]), "takes 16 bytes, but was given 12")?;
    expect_error(upload([0, 2], &[]), "must have texels")?;
    expect_error(upload([1 << 20, 1], &vec![0; 1 << 20]), "over the limit")?;
    let image = upload([4, 4], &[0; 16])?;
    let texture = image.texture();
    expect_error(texture.region([1, 0], [4, 1]), "not within a texture")?;
    expect_error(texture.region([0, u32::MAX], [1, 2]), "not within a texture")?;

    let sum = || Reduce::sum::<u32>().texture();
    expect_error(sum().build(rig.device()), "call max_size")?;
    expect_error(sum().max_size([u32::MAX; 2]).build(rig.device()), "over 2^31")?;
    let field = Reduce::sum::<u32>().field_of::<[u32; 2]>(4).texture().max_size([4, 4]);
    expect_error(field.build(rig.device()), "do not apply to a texture")?;
    let reduce = sum().max_size([4, 3]).build(rig.device())?;
    let (output, scratch) = (rig.gpu.buffer(1)?, rig.scratch(reduce.scratch())?);
    let run = |texture| rig.run(|rec| reduce.record(rec, texture, output.slice(), scratch.slice));
    expect_error(run(texture), "raise max_size")?;
    drop(image);
    expect_error(run(texture.region([0, 0], [1, 1])?), "image was dropped")
}
