//! Reduces an image's samples as a texture. `P` is a texel: one number, or an array of them.

use anyhow::Result;
use bytemuck::{Pod, pod_collect_to_vec as channels};
use serde_json::Value;
use vkprim::{Gpu, Reduce, Reducible, Texel, TexelFormat, Texture};

use super::{Json, Op, extreme};

/// One for each channel. An error concerns only its own.
pub(super) type Results = Vec<Result<Value>>;

pub(super) fn floats<P: Reducible<Channel = f32>>(
    gpu: &Gpu,
    format: TexelFormat<f32>,
    size: [u32; 2],
    samples: &[f32],
    op: Op,
) -> Result<Results> {
    let image = gpu.upload_image(format, size, samples)?;
    if !matches!(op, Op::Sum | Op::Mean) {
        return extremes::<P>(gpu, image.texture(), op, |index| samples[index].json());
    }
    let sums: Vec<f32> =
        channels(&[gpu.reduce_texture(Reduce::sum::<P>().texture(), image.texture())?]);
    if op == Op::Sum || sums.iter().all(|sum| sum.is_finite()) {
        return Ok(sums.into_iter().map(|sum| sum_or_mean(op, sum, sum.into(), size)).collect());
    }
    // The library's mean is rounded to f32, but has a value where the sum overflows.
    let means: Vec<f32> =
        channels(&[gpu.reduce_texture(Reduce::mean::<P>().texture(), image.texture())?]);
    Ok(means.into_iter().map(|mean| Ok(mean.json())).collect())
}

pub(super) fn integers<P: Reducible<Channel = u32>, S: Pod + Into<u32>>(
    gpu: &Gpu,
    format: TexelFormat<u32>,
    size: [u32; 2],
    samples: &[S],
    op: Op,
) -> Result<Results> {
    let image = gpu.upload_image(format, size, samples)?;
    if !matches!(op, Op::Sum | Op::Mean) {
        return extremes::<P>(gpu, image.texture(), op, |index| samples[index].into().json());
    }
    let sums: Vec<u64> =
        channels(&[gpu.reduce_texture(Reduce::wide_sum::<P>().texture(), image.texture())?]);
    Ok(sums.into_iter().map(|sum| sum_or_mean(op, sum, sum as f64, size)).collect())
}

fn sum_or_mean(op: Op, sum: impl Json, as_float: f64, [width, height]: [u32; 2]) -> Result<Value> {
    let texels = f64::from(width) * f64::from(height);
    Ok(if op == Op::Sum { sum.json() } else { (as_float / texels).json() })
}

/// `sample` takes an index into the interleaved channels.
fn extremes<P: Reducible<Channel: Texel>>(
    gpu: &Gpu,
    texture: Texture<P::Channel>,
    op: Op,
    sample: impl Fn(usize) -> Value,
) -> Result<Results> {
    let least = matches!(op, Op::Min | Op::Argmin);
    let find = if least { Reduce::argmin::<P>() } else { Reduce::argmax::<P>() };
    let indices: Vec<u32> = channels(&[gpu.reduce_texture(find.texture(), texture)?]);
    let count = indices.len();
    let of_channel = |(channel, index)| extreme(op, index, |texel| sample(count * texel + channel));
    Ok(indices.into_iter().enumerate().map(of_channel).collect())
}
