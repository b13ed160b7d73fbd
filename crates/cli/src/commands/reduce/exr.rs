//! OpenEXR files: the stored pixels of every channel, whatever the display window.

use std::io::{Read, Seek};

use anyhow::{Context, Result, ensure};
use exr::block::reader::Reader;
use exr::meta::header::Header;
use exr::prelude::{FlatSamples, ReadChannels, ReadLayers};
use serde_json::Value;
use vkprim::{Gpu, TexelFormat};

use super::{Op, texture};
use crate::commands::numbers::widen;
use crate::output::warn;

/// Those of one channel. As floats they take what the `image` crate allows the other formats.
const MAX_PIXELS: usize = 1 << 27;

pub(super) struct Channel {
    /// With its part's and layer's names before it.
    name: String,
    size: [u32; 2],
    samples: FlatSamples,
}

/// The channels of each part and layer in turn: colours, alpha, and then the rest by name.
pub(super) fn read(input: impl Read + Seek) -> Result<Vec<Channel>> {
    let chunks = Reader::read_from_buffered(input, false)?;
    check_sizes(chunks.headers())?;
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
    let image = reader.all_layers().all_attributes().non_parallel().from_chunks(chunks)?;

    let mut channels = Vec::new();
    for part in image.layer_data {
        let size = [part.size.width().try_into()?, part.size.height().try_into()?];
        let prefix = part.attributes.layer_name.map(|name| format!("{name}.")).unwrap_or_default();
        let mut list = part.channel_data.list;
        let names = Vec::from_iter(list.iter().map(|channel| channel.name.to_string()));
        list.sort_by_cached_key(|channel| place(&channel.name.to_string(), &names));
        channels.extend(list.into_iter().map(|channel| Channel {
            name: format!("{prefix}{}", channel.name),
            size,
            samples: channel.sample_data,
        }));
    }
    Ok(channels)
}

pub(super) fn reduce(gpu: &Gpu, channels: Vec<Channel>, op: Op) -> Result<Value> {
    let names = Vec::from_iter(channels.iter().map(|channel| &*channel.name)).join(", ");
    let one = |Channel { name, size, samples }| {
        let floats =
            |all: &[f32]| texture::floats::<f32>(gpu, TexelFormat::R32_FLOAT, size, all, op);
        let results = match samples {
            FlatSamples::F16(all) => floats(&widen(all)?),
            FlatSamples::F32(all) => floats(&all),
            FlatSamples::U32(all) => {
                texture::integers::<u32, _>(gpu, TexelFormat::R32_UINT, size, &all, op)
            }
        };
        results?.remove(0).with_context(|| format!("channel {name}"))
    };
    let results = channels.into_iter().map(one).collect::<Result<Value>>()?;
    if !["R, G, B", "R, G, B, A"].contains(&&*names) {
        warn(format_args!("the channels are {names}"));
    }
    Ok(results)
}

fn check_sizes(headers: &[Header]) -> Result<()> {
    let mut bytes = 0_usize;
    for header in headers {
        let (width, height) = header.layer_size.into();
        let pixels = usize::saturating_mul(width, height);
        ensure!(
            pixels <= MAX_PIXELS,
            "{width} by {height} pixels are over the limit of {MAX_PIXELS}"
        );
        bytes = bytes.saturating_add(pixels.saturating_mul(header.channels.bytes_per_pixel));
    }
    // The decoder would abort where this returns an error.
    let fits = Vec::<u8>::new().try_reserve(bytes).is_ok();
    ensure!(fits, "there is not enough memory for its {bytes} bytes of pixels");
    Ok(())
}

/// Sorts the channel `name` among `all`. A file lists them by name, which makes A, B, G, R.
fn place(name: &str, all: &[String]) -> (String, u8) {
    let (layer, letter) = name.split_at(name.rfind('.').map_or(0, |dot| dot + 1));
    let is_vector = all.iter().any(|other| other.eq_ignore_ascii_case(&format!("{layer}X")));
    let rank = match &*letter.to_uppercase() {
        "R" => 0,
        "G" => 1,
        "B" => 2,
        // Luminance.
        "Y" if !is_vector => 3,
        "A" => 4,
        _ => 5,
    };
    (layer.to_owned(), rank)
}
