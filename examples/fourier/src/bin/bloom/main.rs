//! Bloom: convolves an HDR photograph with a glare kernel, and writes the picture.
//!
//! `cargo run --release -p fourier --bin bloom -- [--grey] [IN.hdr [OUT.png]]`

mod glare;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result};
use image::codecs::hdr::HdrDecoder;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageResult, Limits, Rgb32FImage, RgbImage};
use vkprim::Gpu;

const PHOTOGRAPH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../data/rooitou_park_1k.hdr");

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
    let mut args = std::env::args().skip(1).peekable();
    let bloom = match args.next_if_eq("--grey") {
        Some(_) => glare::in_grey,
        None => glare::in_colour,
    };
    let input = args.next().unwrap_or(PHOTOGRAPH.into());
    let output = args.next().unwrap_or("bloom.png".into());

    let picture =
        open_picture(input.as_ref()).with_context(|| format!("cannot read {input}"))?.into_rgb32f();
    let gpu = Gpu::new()?;
    let (bloomed, plan) = bloom(&gpu, &glare::texture_of(&gpu, &picture)?)?;
    tone_map(&bloomed).save(&output).with_context(|| format!("cannot write {output}"))?;
    println!("{plan}\nwrote {output}");
    Ok(())
}

/// Reinhard's curve, then a gamma of 2.2. Rounding can leave a dark pixel just below zero.
fn tone_map(picture: &Rgb32FImage) -> RgbImage {
    let display = |light: f32| (255.0 * (light / (1.0 + light)).powf(1.0 / 2.2)).round() as u8;
    RgbImage::from_fn(picture.width(), picture.height(), |x, y| {
        picture[(x, y)].0.map(|light| display(light.max(0.0))).into()
    })
}
