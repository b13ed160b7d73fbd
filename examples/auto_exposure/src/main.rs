//! Meters an HDR picture and tone-maps it, in one command buffer with no read-back between.
//!
//! `cargo run -p auto-exposure -- [IN.hdr [OUT.png]]`

#[cfg(test)]
mod tests;

include!(concat!(env!("OUT_DIR"), "/operators.rs"));
include!(concat!(env!("OUT_DIR"), "/kernels.rs"));

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result};
use image::codecs::hdr::HdrDecoder;
use image::{
    DynamicImage, ImageDecoder, ImageFormat, ImageResult, Limits, Rgba32FImage, RgbaImage,
};
use vkprim::{Bincount, Gpu, Grid, Kernel, TexelFormat, TexelMap, TextureReduce};

const PARK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../data/rooitou_park_1k.hdr");
/// The histogram of log2 luminance. `expose.comp` has an invocation for each bin.
const BINS: u64 = 128;
const LOWEST_STOP: f32 = -14.0;
const STOPS_PER_BIN: f32 = 0.25;

struct Frame {
    luminance: luminance::Result,
    histogram: Vec<u32>,
    exposure: f32,
    picture: RgbaImage,
}

/// As `image::open`, which refuses a Radiance file that starts with `#?RGBE`.
fn open_picture(path: &Path) -> ImageResult<DynamicImage> {
    if ImageFormat::from_path(path)? != ImageFormat::Hdr {
        return image::open(path);
    }
    let decoder = HdrDecoder::new_nonstrict(BufReader::new(File::open(path)?))?;
    Limits::default().reserve(decoder.total_bytes())?;
    DynamicImage::from_decoder(decoder)
}

fn main() -> Result<()> {
    let mut arguments = std::env::args_os().skip(1);
    let input = arguments.next().unwrap_or(PARK.into());
    let output = arguments.next().unwrap_or("auto_exposure.png".into());
    let scene =
        open_picture(input.as_ref()).with_context(|| input.display().to_string())?.into_rgba32f();
    let Frame { luminance: y, histogram, exposure, picture } = render(&Gpu::new()?, &scene)?;
    picture.save(&output).with_context(|| output.display().to_string())?;

    let texels = y.count as f32;
    println!("luminance  {} to {} at {:?}", y.darkest, y.brightest, y.brightest_at);
    println!("mean       {}, and of its log2 {}", y.sum / texels, y.log2_sum / texels);
    println!("histogram  {} texels, with a mean log2 of {:.3}", y.count, mean_stop(&histogram));
    println!("exposure   {exposure}, written to {}", output.display());
    Ok(())
}

fn render(gpu: &Gpu, scene: &Rgba32FImage) -> Result<Frame> {
    let (device, size @ [width, height]) = (gpu.device(), [scene.width(), scene.height()]);
    let image = gpu.upload_image(TexelFormat::RGBA32_FLOAT, size, scene)?;

    // SAFETY: the operator has no loops, arrays or optional features.
    let meter =
        unsafe { TextureReduce::custom(luminance::OPERATOR) }.max_size(size).build(device)?;
    let stops = LOWEST_STOP..=LOWEST_STOP + STOPS_PER_BIN * BINS as f32;
    let histogram = Bincount::floats(stops, BINS).clamp().texture(TexelMap::Log2Luminance);
    let histogram = histogram.max_size(size).build(device)?;
    let expose = expose::shader(device, Default::default(), Default::default())?;
    let tone_map = tone_map::shader(device, Default::default(), Default::default())?;
    // SAFETY: the buffers below have a count for each bin and a pixel for each texel.
    let (expose, tone_map) =
        unsafe { (Kernel::new(device, expose)?, Kernel::new(device, tone_map)?) };

    let scratch = [gpu.scratch(meter.scratch())?, gpu.scratch(histogram.scratch())?];
    let (statistics, counts) = (gpu.buffer(1)?, gpu.buffer(BINS)?);
    let exposure = gpu.buffer::<f32>(1)?;
    let pixels = gpu.buffer::<u8>(4 * u64::from(width) * u64::from(height))?;
    gpu.run(|rec| {
        let (texture, exposure) = (image.texture(), exposure.slice().bytes());
        let params = luminance::Params { black: LOWEST_STOP.exp2() };
        meter.with(&params)?.record(rec, texture, statistics.slice(), scratch[0].slice())?;
        histogram.record(rec, texture, counts.slice(), None, scratch[1].slice())?;
        let (counts, lowest_stop, stops_per_bin) =
            (counts.slice().bytes(), LOWEST_STOP, STOPS_PER_BIN);
        let args = expose::Args { counts, exposure, lowest_stop, stops_per_bin };
        rec.dispatch(&expose, &args, Grid::Linear(1))?;
        let args = tone_map::Args { scene: texture.view(), exposure, pixels: pixels.slice(), size };
        rec.dispatch(&tone_map, &args, Grid::Xyz([width.div_ceil(16), height.div_ceil(8), 1]))
    })?;
    Ok(Frame {
        luminance: gpu.read(statistics.slice())?[0],
        histogram: gpu.read(counts.slice())?,
        exposure: gpu.read(exposure.slice())?[0],
        picture: RgbaImage::from_raw(width, height, gpu.read(pixels.slice())?)
            .context("the picture has the wrong size")?,
    })
}

/// The mean of log2 luminance, as far as the bins' middles tell.
fn mean_stop(histogram: &[u32]) -> f32 {
    let middle = |bin: usize| LOWEST_STOP + (bin as f32 + 0.5) * STOPS_PER_BIN;
    let sum: f32 = histogram.iter().enumerate().map(|(bin, &n)| middle(bin) * n as f32).sum();
    sum / histogram.iter().sum::<u32>() as f32
}
