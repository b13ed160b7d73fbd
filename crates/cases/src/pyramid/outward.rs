//! Extremes are rounded outward, and no further than their format needs.

use anyhow::{Context, Result, ensure};
use vkprim::{Error, Pyramid, TexelFormat};
use vkprim_suite::pyramid::texels::{Format, OPTIONAL, RGBA8, RGBA16F, RGBA32F};
use vkprim_suite::pyramid::twin::Fold;
use vkprim_suite::{Case, Depth, Rig, same};

use super::cases::case;

/// Of the floats with five bits of exponent. A driver may store less as zero.
const LEAST_NORMAL: f32 = 1.0 / 16384.0;
/// A pyramid of this size takes one pipeline.
const SIDE: usize = 31;

pub fn cases() -> Vec<Case> {
    vec![
        case("extremes_are_rounded_outward", Depth::Normal, |rig| {
            in_formats(rig, &[RGBA16F, RGBA8])
        }),
        case("extremes_are_rounded_outward_in_every_format", Depth::Full, |rig| {
            in_formats(rig, &OPTIONAL[1..])
        }),
        case("extremes_of_the_same_format_stay_as_they_are", Depth::Normal, same_format),
        case("extremes_of_long_integers_are_rounded_outward", Depth::Full, long_integers),
    ]
}

fn in_formats(rig: &Rig, formats: &[Format]) -> Result<()> {
    for &format in formats {
        if !matches!(rig.gpu.storage_image(format.format, [1, 1], 1), Err(Error::Unsupported(_))) {
            for fold in [Fold::Min, Fold::Max] {
                level_0(rig, fold, format).with_context(|| format!("{fold:?}, {format:?}"))?;
            }
        }
    }
    Ok(())
}

/// The format's own values, the `f32`s on either side of them, and for floats what lies beyond.
fn texels_for(values: &[f32], is_float: bool, has_sign: bool) -> Vec<f32> {
    let some = values.iter().step_by(values.len().div_ceil(128)).chain(values.last());
    let mut texels = Vec::from_iter(some.flat_map(|&x| [x.next_down(), x, x.next_up()]));
    texels.retain(|x| (*x == 0.0 || x.is_normal()) && (is_float || *x <= 1.0));
    texels.extend(if is_float { &[1e-6, 1e-20, 65_535.0, 1e30][..] } else { &[1e-6, 1e-20] });
    let negated = Vec::from_iter(texels.iter().filter(|x| has_sign && **x != 0.0).map(|x| -x));
    texels.extend(negated);
    texels.resize(SIDE * SIDE, 0.3);
    texels
}

/// Level 0 has each texel on its own, and is rounded as any other.
fn level_0(rig: &Rig, fold: Fold, format: Format) -> Result<()> {
    let values = Vec::from_iter((0..4).map(|channel| format.values(channel % format.channels())));
    let is_float = values[0].last() != Some(&1.0);
    let has_sign = is_float && format.format != TexelFormat::B10G11R11_UFLOAT;
    let given = Vec::from_iter(values.iter().map(|values| texels_for(values, is_float, has_sign)));
    let texels = Vec::from_iter((0..SIDE * SIDE).map(|at| [0, 1, 2, 3].map(|c| given[c][at])));
    let source = rig.gpu.upload_image(RGBA32F.format, [SIDE as u32; 2], &texels)?;
    let image = rig.gpu.pyramid(fold.builder(format.format).from_level_0(), source.texture())?;
    let bytes = rig.gpu.read_level::<u8>(&image, 0)?;
    for (channel, (values, given)) in values.iter().zip(&given).enumerate().take(format.channels())
    {
        for (got, &texel) in format.decode(&bytes, channel).into_iter().zip(given) {
            let size = texel.abs();
            let (wanted, may_be_zero) = if (fold == Fold::Max) == (texel > 0.0) && size != 0.0 {
                let least = if is_float { size.max(LEAST_NORMAL) } else { size };
                let above = values.get(values.partition_point(|&value| value < least));
                (above.copied().unwrap_or(f32::INFINITY), false)
            } else {
                let below = values[values.partition_point(|&value| value <= size) - 1];
                (below, is_float && below < LEAST_NORMAL)
            };
            let wanted = wanted.copysign(texel);
            ensure!(
                got == wanted || (may_be_zero && got == 0.0),
                "{texel} gave {got}, not {wanted}"
            );
        }
    }
    Ok(())
}

/// Drivers read some codes a little off their value, which must not make them the next code.
fn same_format(rig: &Rig) -> Result<()> {
    let codes = Vec::from_iter(0..=u8::MAX);
    let source = rig.gpu.upload_image(RGBA8.format, [8, 8], &codes)?;
    for fold in [Fold::Min, Fold::Max] {
        let image = rig.gpu.pyramid(fold.builder(RGBA8.format).from_level_0(), source.texture())?;
        same("the codes", &rig.gpu.read_level(&image, 0)?, &codes)?;
    }
    Ok(())
}

fn long_integers(rig: &Rig) -> Result<()> {
    const ODD: i32 = (1 << 24) + 1;
    const FORMAT: TexelFormat<f32> = TexelFormat::R32_FLOAT;
    let (below, above) = ((ODD - 1) as f32, (ODD + 1) as f32);
    let source = rig.gpu.upload_image(TexelFormat::R32_SINT, [4, 1], &[ODD, -ODD, i32::MIN, 0])?;
    for (pyramid, expected) in [
        (Pyramid::max(FORMAT), [above, -below, i32::MIN as f32, 0.0]),
        (Pyramid::min(FORMAT), [below, -above, i32::MIN as f32, 0.0]),
    ] {
        let image = rig.gpu.pyramid(pyramid.from_level_0(), source.texture())?;
        same("level 0", &rig.gpu.read_level(&image, 0)?, &expected)?;
    }
    Ok(())
}
