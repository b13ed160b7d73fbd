//! Reducing an image file, as a texture. Values are as the file stores them: a PNG's are integers.

use std::path::Path;

use anyhow::Result;
use image::{DynamicImage, ImageReader};
use serde_json::Value;
use vkprim::{Gpu, Reduce, Reducible, Texel, TexelFormat, Texture};

use super::{Json, Op, extreme};

pub fn is_picture(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["hdr", "exr", "png"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

pub fn read(path: &Path) -> Result<DynamicImage> {
    Ok(ImageReader::open(path)?.with_guessed_format()?.decode()?)
}

pub fn reduce(gpu: &Gpu, picture: &DynamicImage, op: Op) -> Result<Value> {
    let (size, color) = ([picture.width(), picture.height()], picture.color());
    // Grey is spread over the first three channels of the texture.
    let channels = match color.channel_count() {
        2 => vec![0, 3],
        count => (0..count.into()).collect(),
    };
    let results = match color.bytes_per_pixel() / color.channel_count() {
        1 => integers(gpu, TexelFormat::RGBA8_UINT, size, &picture.to_rgba8(), op)?,
        2 => integers(gpu, TexelFormat::RGBA16_UINT, size, &picture.to_rgba16(), op)?,
        _ => {
            let samples = picture.to_rgba32f().into_raw();
            let image = gpu.upload_image(TexelFormat::RGBA32_FLOAT, size, &samples)?;
            match op {
                Op::Sum | Op::Mean => {
                    let sum = Reduce::sum::<[f32; 4]>().texture();
                    let sums = gpu.reduce_texture(sum, image.texture())?;
                    sums.map(|sum| {
                        Ok(if op == Op::Sum { sum.json() } else { mean(sum.into(), size) })
                    })
                }
                _ => extremes(gpu, image.texture(), op, |index| samples[index].json())?,
            }
        }
    };
    let wanted = results.into_iter().enumerate().filter(|(channel, _)| channels.contains(channel));
    wanted.map(|(_, result)| result).collect()
}

fn integers<D: bytemuck::Pod + Into<u32>>(
    gpu: &Gpu,
    format: TexelFormat<u32>,
    size: [u32; 2],
    samples: &[D],
    op: Op,
) -> Result<[Result<Value>; 4]> {
    let image = gpu.upload_image(format, size, samples)?;
    if !matches!(op, Op::Sum | Op::Mean) {
        return extremes(gpu, image.texture(), op, |index| samples[index].into().json());
    }
    let sums = gpu.reduce_texture(Reduce::wide_sum::<[u32; 4]>().texture(), image.texture())?;
    Ok(sums.map(|sum| Ok(if op == Op::Sum { sum.json() } else { mean(sum as f64, size) })))
}

fn mean(sum: f64, [width, height]: [u32; 2]) -> Value {
    (sum / (f64::from(width) * f64::from(height))).json()
}

/// `sample` takes an index into the interleaved channels.
fn extremes<T: Texel>(
    gpu: &Gpu,
    texture: Texture<T>,
    op: Op,
    sample: impl Fn(usize) -> Value,
) -> Result<[Result<Value>; 4]>
where
    [T; 4]: Reducible<Channel = T, Index = [u32; 4]>,
{
    let least = matches!(op, Op::Min | Op::Argmin);
    let find = if least { Reduce::argmin::<[T; 4]>() } else { Reduce::argmax() };
    let indices = gpu.reduce_texture(find.texture(), texture)?;
    Ok(std::array::from_fn(|channel| {
        extreme(op, indices[channel], |texel| sample(4 * texel + channel))
    }))
}
