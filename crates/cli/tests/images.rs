//! `vkprim reduce` of image files.

mod common;

use std::fs;

use common::{Folder, reduce};
use exr::prelude::*;
use serde_json::json;

/// Writes 2 by 2 pixels at (1, 1) of a square display window.
fn write_exr(folder: &Folder, window: usize, channels: Vec<(&str, FlatSamples)>) {
    let channels = channels.into_iter().map(|(name, samples)| AnyChannel::new(name, samples));
    let attributes = LayerAttributes::default().with_position(Vec2(1, 1));
    let layer = Layer::new(
        (2, 2),
        attributes,
        Encoding::FAST_LOSSLESS,
        AnyChannels::sort(channels.collect()),
    );
    let image = Image::new(ImageAttributes::with_size((window, window)), layer);
    image.write().non_parallel().to_file(folder.path("in.exr")).unwrap();
}

fn floats(value: f32) -> FlatSamples {
    FlatSamples::F32(vec![value; 4])
}

#[test]
fn a_png_reduces_to_an_integer_per_channel() {
    let folder = Folder::new();
    let grey = image::GrayAlphaImage::from_raw(3, 1, vec![10, 255, 200, 0, 30, 9]).unwrap();
    grey.save(folder.path("grey.png")).unwrap();
    assert_eq!(reduce(&folder, "grey.png", "sum"), json!([240, 264]));
    assert_eq!(reduce(&folder, "grey.png", "mean"), json!([80.0, 88.0]));
    assert_eq!(reduce(&folder, "grey.png", "argmax"), json!([1, 0]));

    let deep = image::ImageBuffer::<image::Rgb<u16>, _>::from_raw(1, 2, vec![1, 65535, 3, 4, 5, 2]);
    deep.unwrap().save(folder.path("deep.png")).unwrap();
    assert_eq!(reduce(&folder, "deep.png", "max"), json!([4, 65535, 3]));
}

#[test]
fn a_radiance_file_may_start_with_either_name() {
    let folder = Folder::new();
    let brightest = reduce(&folder, "@../rooitou_park_1k.hdr", "max");
    let channels = brightest.as_array().unwrap().iter().map(|channel| channel.as_f64().unwrap());
    assert_eq!(channels.fold(0.0, f64::max), 69_120.0);

    for name in ["RADIANCE", "RGBE"] {
        let header = format!("#?{name}\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n");
        fs::write(folder.path("in"), [header.as_bytes(), &[128, 64, 32, 129]].concat()).unwrap();
        assert_eq!(reduce(&folder, "in", "max"), json!([1.0, 0.5, 0.25]));
    }
}

#[test]
fn an_exr_reduces_its_stored_pixels_whatever_the_display_window() {
    let folder = Folder::new();
    for window in [1, 3] {
        write_exr(&folder, window, vec![("Y", FlatSamples::F32(vec![1.0, 2.0, 3.0, 4.0]))]);
        let results = ["min", "mean", "max"].map(|op| reduce(&folder, "in.exr", op));
        assert_eq!(json!(results), json!([[1.0], [2.5], [4.0]]));
    }
    write_exr(&folder, 2, vec![("Z", floats(2e38))]);
    let mean = reduce(&folder, "in.exr", "mean")[0].as_f64().unwrap();
    assert!((mean / 2e38 - 1.0).abs() < 1e-6, "{mean}");
}

#[test]
fn every_channel_of_an_exr_has_an_exact_result_with_colours_first() {
    let folder = Folder::new();
    let channels = vec![
        ("R", floats(1.0)),
        ("G", FlatSamples::F16(vec![f16::from_f32(2.0); 4])),
        ("A", floats(3.0)),
        ("Z", floats(4.0)),
        ("id", FlatSamples::U32(vec![16_777_217; 4])),
        ("View.Combined.R", floats(5.0)),
        ("View.Combined.B", floats(6.0)),
        ("View.Normal.X", floats(7.0)),
        ("View.Normal.Y", floats(8.0)),
    ];
    let names = Vec::from_iter(channels.iter().map(|channel| channel.0)).join(", ");
    write_exr(&folder, 3, channels);
    let output = folder.command("reduce in.exr --op max").output().unwrap();
    assert_eq!(
        String::from_utf8_lossy(&output.stdout),
        "[1.0,2.0,3.0,4.0,16777217,5.0,6.0,7.0,8.0]\n"
    );
    assert!(String::from_utf8_lossy(&output.stderr).contains(&names));
}

#[test]
fn an_image_that_cannot_be_read_names_its_cause_once() {
    let folder = Folder::new();
    write_exr(&folder, 3, vec![("Y", floats(1.0))]);
    let exr = fs::read(folder.path("in.exr")).unwrap();
    for (name, bytes, cause) in [
        ("cut.exr", &exr[..exr.len() - 3], "cut.exr"),
        ("cut.hdr", b"#?RADIANCE\n", "EOF in header"),
        ("huge.hdr", b"#?RGBE\n\n-Y 60000 +X 60000\n", "limit"),
        ("photo.heic", b"\0\0\0\x18ftypheic", "reduce reads .npy arrays, and .exr"),
        ("text.png", b"not a picture", "signature"),
        ("photo.dat", b"\xFF\xD8\xFF\xE0", "a JPEG image; reduce reads .npy arrays, and .exr"),
    ] {
        fs::write(folder.path(name), bytes).unwrap();
        let output = folder.command(&format!("reduce {name} --op sum")).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(1) && message.matches(cause).count() == 1,
            "{message}"
        );
    }
    folder.fails("reduce missing.png --op sum", 1, "missing.png");
}
