//! Image files. Values are as the file stores them: a PNG's are integers.

use std::io::{BufRead, Cursor};
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use image::codecs::hdr::HdrDecoder;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, Limits};
use serde_json::Value;
use vkprim::{Gpu, TexelFormat};

use super::{FORMATS, Op, exr, texture};

pub(super) enum Picture {
    Pixels(DynamicImage),
    Channels(Vec<exr::Channel>),
}

/// The format that a file's first bytes name, or else its extension.
pub(super) fn format_of(start: &[u8], path: &Path) -> Option<ImageFormat> {
    match start {
        // Radiance's mark. The name of any program may follow.
        [b'#', b'?', ..] => Some(ImageFormat::Hdr),
        _ => image::guess_format(start).or_else(|_| ImageFormat::from_path(path)).ok(),
    }
}

pub(super) fn read(mut input: impl BufRead, format: ImageFormat) -> Result<Picture> {
    // The decoders seek, which a pipe cannot.
    let mut whole = || {
        let mut bytes = Vec::new();
        input.read_to_end(&mut bytes).map(|_| Cursor::new(bytes))
    };
    let pixels = match format {
        ImageFormat::OpenExr => return Ok(Picture::Channels(exr::read(whole()?)?)),
        ImageFormat::Png => ImageReader::with_format(whole()?, format).decode(),
        ImageFormat::Hdr => read_radiance(input),
        _ => bail!("it is a {} image; {FORMATS}", format!("{format:?}").to_uppercase()),
    };
    // The message has its cause in it already.
    Ok(Picture::Pixels(pixels.map_err(|error| anyhow!("{error}"))?))
}

/// Not strictly, since the first line may name any program, as `#?RGBE` does.
fn read_radiance(input: impl BufRead) -> ImageResult<DynamicImage> {
    let decoder = HdrDecoder::new_nonstrict(input)?;
    Limits::default().reserve(decoder.total_bytes())?;
    DynamicImage::from_decoder(decoder)
}

pub(super) fn reduce(gpu: &Gpu, picture: Picture, op: Op) -> Result<Value> {
    let pixels = match picture {
        Picture::Channels(channels) => return exr::reduce(gpu, channels, op),
        Picture::Pixels(pixels) => pixels,
    };
    let (size, color) = ([pixels.width(), pixels.height()], pixels.color());
    // Grey is spread over the first three channels of the texture.
    let channels = match color.channel_count() {
        2 => vec![0, 3],
        count => (0..count.into()).collect(),
    };
    let results = match color.bytes_per_pixel() / color.channel_count() {
        1 => texture::integers::<[u32; 4], _>(
            gpu,
            TexelFormat::RGBA8_UINT,
            size,
            &pixels.into_rgba8(),
            op,
        ),
        2 => texture::integers::<[u32; 4], _>(
            gpu,
            TexelFormat::RGBA16_UINT,
            size,
            &pixels.into_rgba16(),
            op,
        ),
        _ => texture::floats::<[f32; 4]>(
            gpu,
            TexelFormat::RGBA32_FLOAT,
            size,
            &pixels.into_rgba32f(),
            op,
        ),
    }?;
    let wanted = results.into_iter().enumerate().filter(|(channel, _)| channels.contains(channel));
    wanted.map(|(_, result)| result).collect()
}
