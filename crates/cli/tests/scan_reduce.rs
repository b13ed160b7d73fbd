//! `vkprim scan` and `vkprim reduce`.

mod common;

use common::Folder;
use serde_json::{Value, json};

fn reduce(folder: &Folder, input: &str, op: &str) -> Value {
    serde_json::from_str(&folder.succeeds(&format!("reduce {input} --op {op}"))).unwrap()
}

#[test]
fn a_scan_keeps_the_type_and_wraps() {
    let folder = Folder::new();
    folder.write("in.npy", "<u4", "(2, 2)", &[u32::MAX, 2, 3, 4]);
    folder.succeeds("scan in.npy -o out.npy");
    assert_eq!(folder.read::<u32>("out.npy", "<u4", "(4,)"), [u32::MAX, 1, 4, 8]);

    folder.write("in.npy", "|i1", "(3,)", &[100i8, 100, -7]);
    folder.succeeds("scan in.npy -o out.npy");
    assert_eq!(folder.read::<i8>("out.npy", "|i1", "(3,)"), [100, -56, -63]);
    folder.succeeds("scan in.npy -o out.npy --op min --exclusive");
    assert_eq!(folder.read::<i8>("out.npy", "|i1", "(3,)"), [127, 100, 100]);

    folder.write("in.npy", "<f8", "(3,)", &[1.5, f64::NAN, 2.5]);
    folder.succeeds("scan in.npy -o in.npy --op max");
    assert_eq!(folder.read::<f64>("in.npy", "<f8", "(3,)"), [1.5, 1.5, 2.5]);

    folder.write::<f32>("in.npy", "<f4", "(0,)", &[]);
    folder.succeeds("scan in.npy -o out.npy");
    assert!(folder.read::<f32>("out.npy", "<f4", "(0,)").is_empty());
}

#[test]
fn an_array_reduces_to_one_number() {
    let folder = Folder::new();
    folder.write("in.npy", "<i4", "(4,)", &[i32::MAX, -3, i32::MAX, -3]);
    let results = ["sum", "mean", "min", "max", "argmin", "argmax"];
    assert_eq!(
        json!(results.map(|op| reduce(&folder, "in.npy", op))),
        json!([4_294_967_288u64, 1_073_741_822.0, -3, i32::MAX, 1, 0])
    );
    folder.write("in.npy", "<f4", "(3,)", &[f32::NAN, 0.5, f32::INFINITY]);
    assert_eq!(
        json!(results.map(|op| reduce(&folder, "in.npy", op))),
        json!(["nan", "nan", 0.5, "inf", 1, 2])
    );
    folder.write("in.npy", "<u8", "(2,)", &[u64::MAX - 1, 1]);
    assert_eq!(reduce(&folder, "in.npy", "sum"), u64::MAX);
}

#[test]
fn an_image_reduces_to_a_number_per_channel() {
    let folder = Folder::new();
    let grey = image::GrayAlphaImage::from_raw(3, 1, vec![10, 255, 200, 0, 30, 9]).unwrap();
    grey.save(folder.path("grey.png")).unwrap();
    assert_eq!(reduce(&folder, "grey.png", "sum"), json!([240, 264]));
    assert_eq!(reduce(&folder, "grey.png", "mean"), json!([80.0, 88.0]));
    assert_eq!(reduce(&folder, "grey.png", "argmax"), json!([1, 0]));

    let deep = image::ImageBuffer::<image::Rgb<u16>, _>::from_raw(1, 2, vec![1, 65535, 3, 4, 5, 2]);
    deep.unwrap().save(folder.path("deep.png")).unwrap();
    assert_eq!(reduce(&folder, "deep.png", "max"), json!([4, 65535, 3]));

    let floats = image::Rgb32FImage::from_raw(2, 1, vec![-1.0, 1e9, 0.25, 2.0, 3.0, 0.5]).unwrap();
    floats.save(folder.path("floats.exr")).unwrap();
    assert_eq!(reduce(&folder, "floats.exr", "min"), json!([-1.0, 3.0, 0.25]));

    let brightest = reduce(&folder, "@../rooitou_park_1k.hdr", "max");
    let channels = brightest.as_array().unwrap().iter().map(|channel| channel.as_f64().unwrap());
    assert_eq!(channels.fold(0.0, f64::max), 69_120.0);
}

#[test]
fn bad_input_is_refused_and_the_output_stays() {
    let folder = Folder::new();
    std::fs::write(folder.path("out.npy"), "kept").unwrap();
    folder.fails("scan @complex64.npy -o out.npy", 1, "the array is complex64");
    folder.fails("scan @bool.npy -o out.npy", 1, "the array is bool");
    folder.fails("scan @int32.npy -o out.npy --op mean", 2, "mean");
    assert_eq!(std::fs::read(folder.path("out.npy")).unwrap(), b"kept");

    folder.write::<i32>("empty.npy", "<i4", "(0,)", &[]);
    assert_eq!(reduce(&folder, "empty.npy", "sum"), 0);
    folder.fails("reduce empty.npy --op min", 1, "empty or all NaN");
    folder.fails("reduce empty.npy", 2, "--op");
    folder.fails("reduce @complex128.npy --op sum", 1, "complex128");
    folder.fails("reduce missing.png --op sum", 1, "missing.png");
    std::fs::write(folder.path("cut.hdr"), "#?RADIANCE\n").unwrap();
    folder.fails("reduce cut.hdr --op sum", 1, "cut.hdr");
}
