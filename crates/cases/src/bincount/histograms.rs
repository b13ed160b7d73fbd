//! Cases for histograms of floats, from buffers and textures.

use anyhow::{Result, ensure};
use vkprim::{Bincount, TexelFormat, TexelMap};
use vkprim_suite::operators::tilt;
use vkprim_suite::scan::numbers::random_bits;
use vkprim_suite::{Case, Depth, Rig, expect_error, same};

use super::with_small_tiles;

pub fn cases() -> Vec<Case> {
    let case = Case::in_group("bincount/histogram");
    vec![
        case("floats_beside_each_edge_stay_in_range", Depth::Brief, edges),
        case("an_exact_edge_starts_its_bin", Depth::Normal, an_exact_edge_starts_its_bin),
        case("the_outside_is_ignored_or_clamped", Depth::Normal, outside),
        case("a_custom_map_counts_a_region", Depth::Brief, a_custom_map_counts_a_region),
        case("the_built_in_maps_count_texels", Depth::Normal, the_built_in_maps),
        case("bad_ranges_are_refused", Depth::Normal, bad_ranges_are_refused),
    ]
}

fn edges(rig: &Rig) -> Result<()> {
    for (low, high) in [(0.0, 1.0f32), (-0.3, 0.7), (-1e9, -3.0), (1e-20, 3e-20)] {
        let bins = 10;
        let edge = |index: u32| match index {
            10 => high,
            _ => low + (high - low) * index as f32 / bins as f32,
        };
        // A row for each value, to see where each one goes.
        let beside = |index| [edge(index).next_down(), edge(index), edge(index).next_up()];
        let values: Vec<f32> = (0..=bins).flat_map(beside).collect();
        let histogram = Bincount::floats(low..=high, bins.into()).row_len(1);
        let counted = rig.gpu.bincount(histogram, &values)?;
        same("ignored", &[counted.ignored], &[2])?;
        let mut previous = 0;
        for (index, row) in counted.bins.chunks(bins as usize).enumerate() {
            let (value, found) = (values[index], row.iter().position(|&count| count == 1));
            ensure!(found.is_some() == (low..=high).contains(&value), "{value} gave {row:?}");
            let Some(bin) = found else { continue };
            ensure!(
                bin >= previous && [bin, bin + 1].contains(&(index / 3)),
                "{value} is in {bin}"
            );
            previous = bin;
        }
    }
    Ok(())
}

fn an_exact_edge_starts_its_bin(rig: &Rig) -> Result<()> {
    // For some of these widths, the nearest float to 1 / width times the width is below 1.
    for width in 1..=64 {
        let values: Vec<f32> = (0..=10 * width).map(|value| value as f32).collect();
        let counted = rig.gpu.bincount(Bincount::floats(0.0..=(10 * width) as f32, 10), &values)?;
        same("the bins", &counted.bins, &[&[width; 9][..], &[width + 1]].concat())?;
    }
    Ok(())
}

fn outside(rig: &Rig) -> Result<()> {
    let rig = &with_small_tiles(rig)?;
    let (inf, tiny) = (f32::INFINITY, f32::from_bits(1));
    let values = [-inf, -tiny, -0.0, tiny, 0.75, 1.0, 7.0, inf, f32::NAN, -f32::NAN];
    let histogram = || Bincount::floats(0.0..=1.0, 2);
    let plain = rig.gpu.bincount(histogram(), &values)?;
    same("plain", &[&plain.bins[..], &[plain.ignored]].concat(), &[2, 2, 6])?;
    let clamped = rig.gpu.bincount(histogram().clamp(), &values)?;
    same("clamped", &[&clamped.bins[..], &[clamped.ignored]].concat(), &[4, 4, 2])?;
    let weights = [1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0, 256.0, 512.0f32];
    let weighted = rig.gpu.bincount_weighted(histogram().weights(), &values, &weights)?;
    same("weighted", &weighted.bins, &[12.0, 48.0])
}

fn a_custom_map_counts_a_region(rig: &Rig) -> Result<()> {
    let size = [150, 260];
    let texels: Vec<f32> = random_bits::<u8>(150 * 260, 1).into_iter().map(f32::from).collect();
    let image = rig.gpu.upload_image(TexelFormat::R32_FLOAT, size, &texels)?;
    // Bins that fit in shared memory, and bins that do not.
    for bins in [512, 1 << 16] {
        let per_unit = bins / 512;
        // SAFETY: the map has no loops, arrays or optional features.
        let histogram = unsafe { Bincount::floats(0.0..=512.0, bins).texture_with(tilt::OPERATOR) };
        let histogram = histogram.max_size(size).build(rig.device())?;
        let (counts, ignored) = (rig.guarded(&vec![9; bins as usize], 1)?, rig.guarded(&[9], 1)?);
        let scratch = rig.scratch(histogram.scratch())?;
        for (origin, size) in [([0, 0], size), ([7, 3], [65, 129]), ([1, 1], [0, 0])] {
            let (region, slope) = (image.texture().region(origin, size)?, -1.0);
            rig.run(|rec| {
                let (counts, ignored) = (counts.slice, Some(ignored.slice));
                histogram.with(&slope)?.record(rec, region, counts, ignored, scratch.slice)
            })?;
            let (mut expected, mut skipped) = (vec![0; bins as usize], 0);
            for y in origin[1]..origin[1] + size[1] {
                for x in origin[0]..origin[0] + size[0] {
                    match (texels[(y * 150 + x) as usize] as u64).checked_sub(x.into()) {
                        Some(value) => expected[(value * per_unit) as usize] += 1,
                        None => skipped += 1,
                    }
                }
            }
            same("the bins", &counts.read()?, &expected)?;
            same("ignored", &ignored.read()?, &[skipped])?;
        }
    }
    Ok(())
}

fn the_built_in_maps(rig: &Rig) -> Result<()> {
    let rig = &with_small_tiles(rig)?;
    let greys = [0.0, -1.0, 0.3, 1.5, 3.0, 3.5, f32::INFINITY, f32::NAN];
    let texels = greys.map(|grey| [grey, grey, grey, 0.5]);
    let image = rig.gpu.upload_image(TexelFormat::RGBA32_FLOAT, [4, 2], &texels)?;
    let stops = || Bincount::floats(-2.0..=2.0, 4);
    for (histogram, map, expected) in [
        (stops(), TexelMap::Log2Luminance, [1, 0, 1, 2, 4]),
        (stops().clamp(), TexelMap::Log2Luminance, [3, 0, 1, 3, 1]),
        (Bincount::floats(-0.5..=1.9, 4), TexelMap::Luminance, [1, 1, 0, 1, 5]),
        (stops(), TexelMap::Alpha, [0, 0, 8, 0, 0]),
    ] {
        let counted = rig.gpu.texture_histogram(histogram.texture(map), image.texture())?;
        same("bins and ignored", &[&counted.bins[..], &[counted.ignored]].concat(), &expected)?;
    }
    let image = rig.gpu.upload_image(TexelFormat::R32_SINT, [3, 1], &[-2, 1, 2])?;
    let counted = rig.gpu.texture_histogram(stops().texture(TexelMap::Red), image.texture())?;
    same("signed texels", &counted.bins, &[1, 0, 0, 2])
}

fn bad_ranges_are_refused(rig: &Rig) -> Result<()> {
    let build = |low, high| Bincount::floats(low..=high, 4).max_len(1).build(rig.device());
    for (low, high) in [(1.0, 1.0), (2.0, 1.0), (0.0, f32::NAN), (f32::MIN, f32::MAX)] {
        expect_error(build(low, high), "must rise")?;
    }
    expect_error(build(0.0, 1e-38), "scale the values")?;
    let rows = Bincount::floats(0.0..=1.0, 4).row_len(2).texture::<f32>(TexelMap::Red);
    expect_error(rows.max_size([1, 1]).build(rig.device()), "one histogram")
}
