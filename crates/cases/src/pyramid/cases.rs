//! Pyramids against their CPU twin.

use anyhow::{Context, Result};
use fastrand::Rng;
use vkprim::{Error, Image, ProfileEntry, Pyramid, Texel, TexelFormat, Texture};
use vkprim_suite::operators::spread;
use vkprim_suite::pyramid::texels::{Format, OPTIONAL, R32F, RGBA8, RGBA16F, RGBA32F};
use vkprim_suite::pyramid::twin::{self, Fold, level_size};
use vkprim_suite::scan::numbers::random_bits;
use vkprim_suite::{Case, Depth, Rig, same};

pub(super) fn case(name: &str, depth: Depth, check: fn(&Rig) -> Result<()>) -> Case {
    Case::new(format!("pyramid/{name}"), depth, check)
}

pub fn cases() -> Vec<Case> {
    use Depth::{Brief, Full, Normal};
    vec![
        case("an_extreme_in_the_last_texel_reaches_the_top", Normal, the_last_texel),
        case("seeded_sizes_match_the_cpu", Brief, |rig| seeded(rig, Fold::Max, R32F, 12, 700)),
        case("means_weigh_every_texel_alike", Normal, |rig| {
            seeded(rig, Fold::Mean, RGBA32F, 3, 200)
        }),
        case("a_custom_operator_counts_each_texel_of_a_region_once", Brief, custom),
        case("every_format_is_written", Normal, |rig| formats(rig, &[RGBA16F, RGBA8, OPTIONAL[0]])),
        case("depth_and_integer_textures_are_read", Normal, other_sources),
        case("nan_is_skipped_and_a_large_mean_stays_finite", Normal, odd_texels),
        case("an_image_gets_the_mips_of_its_own_first_level", Normal, own_mips),
        case("every_optional_format_is_written", Full, |rig| formats(rig, &OPTIONAL)),
        case("every_depth_of_a_tile_matches_the_cpu", Full, every_depth),
        case("large_seeded_sizes_match_the_cpu", Full, large_sizes),
    ]
}

const LARGEST: [u32; 2] = [4097, 2161];
/// The widest and tallest last tiles, whole tiles, and single rows and columns.
const AWKWARD: [[u32; 2]; 8] =
    [[1, 1], [2, 3], [7, 7], [127, 127], [95, 159], [128, 64], [4097, 1], [3, 2161]];

fn texels(size: [u32; 2]) -> usize {
    size[0] as usize * size[1] as usize
}

/// Builds for a larger size than it is given, and records from `first_level` into a new image.
fn run<T: Texel>(
    rig: &Rig,
    (fold, format): (Fold, Format),
    texture: Texture<T>,
    first_level: usize,
) -> Result<Image<f32>> {
    let (size, mut builder) = (texture.size(), fold.builder(format.format).max_size(LARGEST));
    if first_level == 0 {
        builder = builder.from_level_0();
    }
    let pyramid = builder.build(rig.device())?;
    let first_size = level_size(size, first_level);
    let image = rig.gpu.storage_image(format.format, first_size, pyramid.levels(size))?;
    let scratch = rig.scratch(pyramid.scratch())?;
    rig.run(|rec| pyramid.record(rec, texture, image.levels(), scratch.slice))?;
    scratch.read()?;
    Ok(image)
}

/// Runs a pyramid of `texture`, whose `channels` are known, and checks every level.
fn check<T: Texel>(
    rig: &Rig,
    (fold, format): (Fold, Format),
    texture: Texture<T>,
    channels: Vec<Vec<f32>>,
    first_level: usize,
) -> Result<()> {
    let (image, size) = (run(rig, (fold, format), texture, first_level)?, texture.size());
    let levels = Vec::from_iter(channels.into_iter().map(|channel| fold.levels(channel, size)));
    let expected = Vec::from_iter(levels.iter().map(|levels| &levels[first_level..]));
    format
        .check(&rig.gpu, &image, 0..image.levels().len(), fold, &expected)
        .with_context(|| format!("{fold:?} of {size:?} from level {first_level}, {format:?}"))
}

fn matches(rig: &Rig, fold: Fold, format: Format, size: [u32; 2]) -> Result<()> {
    matches_from(rig, fold, format, size, 1)
}

fn matches_from(rig: &Rig, fold: Fold, format: Format, size: [u32; 2], first: usize) -> Result<()> {
    let (source, stride) = if format.channels() == 1 { (R32F, 1) } else { (RGBA32F, 4) };
    let mut rng = Rng::with_seed(texels(size) as u64);
    // Only some formats have a sign.
    let least = if format.format == source.format { -1.0 } else { 0.0 };
    let numbers = (0..stride * texels(size)).map(|_| least + (1.0 - least) * rng.f32());
    let numbers = Vec::from_iter(numbers);
    let image = rig.gpu.upload_image(source.format, size, &numbers)?;
    let channel = |channel| numbers[channel..].iter().step_by(stride).copied().collect();
    check(
        rig,
        (fold, format),
        image.texture(),
        (0..format.channels()).map(channel).collect(),
        first,
    )
}

fn seeded(rig: &Rig, fold: Fold, format: Format, count: usize, most: u32) -> Result<()> {
    let mut rng = Rng::with_seed(most.into());
    let seeded = (0..count).map(|_| [rng.u32(1..=most), rng.u32(1..=most)]);
    AWKWARD.into_iter().chain(seeded).try_for_each(|size| matches(rig, fold, format, size))
}

fn large_sizes(rig: &Rig) -> Result<()> {
    let mut rng = Rng::with_seed(4097);
    for (turn, fold) in Fold::ALL.into_iter().enumerate() {
        let seeded = [(); 3].map(|()| LARGEST.map(|most| rng.u32(1..=most)));
        for (index, size) in seeded.into_iter().chain([LARGEST, [3840, 2160]]).enumerate() {
            let format = if index == 0 { [RGBA16F, RGBA8, RGBA32F][turn] } else { R32F };
            matches_from(rig, fold, format, size, index % 2)?;
        }
    }
    Ok(())
}

fn every_depth(rig: &Rig) -> Result<()> {
    for levels in 2..=6 {
        let rig =
            rig.tuned(ProfileEntry::new("pyramid").set("levels", levels).set("workgroup", 128))?;
        seeded(&rig, Fold::Mean, R32F, 20, 600).with_context(|| format!("levels={levels}"))?;
    }
    Ok(())
}

fn formats(rig: &Rig, formats: &[Format]) -> Result<()> {
    for (turn, &format) in formats.iter().enumerate() {
        if !matches!(rig.gpu.storage_image(format.format, [1, 1], 1), Err(Error::Unsupported(_))) {
            matches_from(rig, [Fold::Mean, Fold::Min][turn % 2], format, [203, 77], turn % 2)?;
        }
    }
    Ok(())
}

fn the_last_texel(rig: &Rig) -> Result<()> {
    for size in [[1, 1], [3, 3], [5, 1], [1, 5], [255, 129]] {
        let mut depths = vec![-2.0f32; texels(size)];
        depths[texels(size) - 1] = -1.0;
        let source = rig.gpu.upload_image(TexelFormat::R32_FLOAT, size, &depths)?;
        let image = rig.gpu.pyramid(Pyramid::max(TexelFormat::R32_FLOAT), source.texture())?;
        let top = rig.gpu.read_level::<f32>(&image, image.levels().len() as u32 - 1)?;
        same("the top", &top, &[-1.0]).with_context(|| format!("{size:?}"))?;
    }
    Ok(())
}

fn other_sources(rig: &Rig) -> Result<()> {
    const SIZE: [u32; 2] = [29, 13];
    let (gpu, words) = (&rig.gpu, random_bits::<u32>(texels(SIZE), 1));
    let depths = Vec::from_iter(words.iter().map(|&word| (word >> 8) as f32 / (1 << 24) as f32));
    let image = gpu.upload_image(TexelFormat::D32_FLOAT, SIZE, &depths)?;
    check(rig, (Fold::Max, R32F), image.texture(), vec![depths], 1)?;
    // Small enough to be floats without rounding.
    let signed = Vec::from_iter(words.iter().map(|&word| word as i32 >> 8));
    let image = gpu.upload_image(TexelFormat::R32_SINT, SIZE, &signed)?;
    let floats = signed.iter().map(|&number| number as f32).collect();
    check(rig, (Fold::Min, R32F), image.texture(), vec![floats], 1)
}

fn odd_texels(rig: &Rig) -> Result<()> {
    let odd =
        [f32::NAN, f32::NAN, -f32::NAN, 1e-40, f32::NEG_INFINITY, -3.0, f32::INFINITY, f32::NAN];
    let image = rig.gpu.upload_image(TexelFormat::R32_FLOAT, [8, 1], &odd)?;
    let got = run(rig, (Fold::Max, R32F), image.texture(), 1)?;
    // A driver may flush a denormal as it fetches or stores one.
    let tiny = |got: f32| if got == 0.0 { odd[3] } else { got };
    let got = Vec::from_iter(rig.gpu.read_level(&got, 0)?.into_iter().map(tiny));
    same("maxima", &got, &[f32::NEG_INFINITY, odd[3], -3.0, f32::INFINITY])?;

    // Edges, whose shares are rounded, and whole quarters in registers and in shared memory.
    for size in [[3, 2], [3, 3], [7, 5], [64, 64]] {
        let huge = vec![[f32::MAX, f32::MIN, 3e38, f32::INFINITY]; texels(size)];
        let image = rig.gpu.upload_image(TexelFormat::RGBA32_FLOAT, size, &huge)?;
        let got = run(rig, (Fold::Mean, RGBA32F), image.texture(), 1)?;
        let top = rig.gpu.read_level::<f32>(&got, size[0].ilog2() - 1)?;
        let is_close = |(got, was): (&f32, f32)| *got == was || (got / was - 1.0).abs() < 1e-6;
        anyhow::ensure!(top.iter().zip(huge[0]).all(is_close), "the mean of {size:?} is {top:?}");
    }
    Ok(())
}

/// Also that levels beyond those given are left alone.
fn own_mips(rig: &Rig) -> Result<()> {
    const SIZE: [u32; 2] = [300, 141];
    const UNTOUCHED: f32 = 7.0;
    let (gpu, mut rng) = (&rig.gpu, Rng::with_seed(1));
    let first = Vec::from_iter((0..texels(SIZE)).map(|_| rng.f32()));
    let pyramid = Pyramid::max(R32F.format).max_size(SIZE).build(rig.device())?;
    let (levels, scratch) = (pyramid.levels(SIZE) as usize, rig.scratch(pyramid.scratch())?);
    let (image, all) =
        (gpu.storage_image(R32F.format, SIZE, levels as u32 + 1)?, Fold::Max.levels(first, SIZE));
    gpu.write_level(&image, 0, &all[0])?;
    for given in 0..=levels {
        let mut expected = all.clone();
        for (level, texels) in (0..).zip(&all).skip(1) {
            gpu.write_level(&image, level, &vec![UNTOUCHED; texels.len()])?;
        }
        expected[given + 1..].iter_mut().for_each(|level| level.fill(UNTOUCHED));
        let wanted = &image.levels()[1..=given];
        rig.run(|rec| pyramid.record(rec, image.texture(), wanted, scratch.slice))?;
        R32F.check(gpu, &image, 0..levels + 1, Fold::Max, &[&expected])
            .with_context(|| format!("with {given} levels"))?;
    }
    Ok(())
}

fn custom(rig: &Rig) -> Result<()> {
    const SIZE: [u32; 2] = [333, 190];
    let (gpu, words) = (&rig.gpu, random_bits::<u32>(texels(SIZE), 2));
    let source = gpu.upload_image(TexelFormat::R32_UINT, SIZE, &words)?;
    // SAFETY: the operator has no loops, arrays or optional features.
    let builder = unsafe { Pyramid::custom(spread::OPERATOR, RGBA32F.format) };
    let pyramid = builder.from_level_0().max_size(SIZE).build(rig.device())?;
    let pyramid = pyramid.with(&spread::Params { row_weight: 1000, gain: -2.0 })?;
    let scratch = rig.scratch(pyramid.scratch())?;
    for (origin, size) in [([0, 0], SIZE), ([5, 7], [255, 127]), ([332, 189], [1, 1])] {
        let image = gpu.storage_image(RGBA32F.format, size, pyramid.levels(size))?;
        let region = source.texture().region(origin, size)?;
        rig.run(|rec| pyramid.record(rec, region, image.levels(), scratch.slice))?;

        let load = |index: u32| {
            let (x, y) = (origin[0] + index % size[0], origin[1] + index / size[0]);
            (words[(y * SIZE[0] + x) as usize].wrapping_add(x + 1000 * y), 1u32)
        };
        let loaded = (0..size[0] * size[1]).map(load).collect();
        let levels = twin::levels(loaded, size, |a, b| (a.0.wrapping_add(b.0), a.1 + b.1));
        let finish = |&(sum, count): &(u32, u32)| {
            [(sum & 0xffff) as f32, (sum >> 16) as f32, count as f32, -2.0 * count as f32]
        };
        for (level, results) in (0..).zip(&levels).take(image.levels().len()) {
            let expected = Vec::from_iter(results.iter().map(finish));
            same(
                &format!("level {level} of {size:?}"),
                &gpu.read_level(&image, level)?,
                &expected,
            )?;
        }
    }
    scratch.read().map(drop)
}
