//! `vkprim scan` and `vkprim reduce`.

mod common;

use common::{Folder, assert_failed, reduce};
use serde_json::json;
use vkprim_cases::drivers::Driver;

#[test]
fn a_scan_widens_integer_sums_and_keeps_other_types() {
    let folder = Folder::new();
    folder.write("in.npy", "<u4", "(2, 2)", &[u32::MAX, 2, 3, 4]);
    folder.succeeds("scan in.npy -o out.npy");
    assert_eq!(folder.read::<u64>("out.npy", "<u8", "(4,)"), [0, 2, 5, 9].map(|n| n + 0xFFFF_FFFF));

    folder.write("in.npy", "|i1", "(128,)", &[1i8; 128]);
    folder.succeeds("scan in.npy -o out.npy");
    assert_eq!(folder.read::<i64>("out.npy", "<i8", "(128,)"), Vec::from_iter(1..=128));

    folder.write("in.npy", "|i1", "(3,)", &[100i8, 100, -7]);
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
fn booleans_are_counted_in_int64() {
    let folder = Folder::new();
    folder.write("in.npy", "|b1", "(128,)", &[1u8; 128]);
    folder.succeeds("scan in.npy -o out.npy");
    assert_eq!(folder.read::<i64>("out.npy", "<i8", "(128,)"), Vec::from_iter(1..=128));
}

#[test]
fn only_floats_need_f64_on_the_device() {
    let folder = Folder::new();
    let without_f64 =
        |line| Driver::SwiftShader.select(&mut folder.command(line)).unwrap().output().unwrap();
    folder.write("in.npy", "<i8", "(4,)", &[i64::MIN, i64::MAX, i64::MAX, i64::MIN + 8]);
    assert_eq!(without_f64("reduce in.npy --op mean").stdout, b"1.5\n");
    folder.write("in.npy", "<u8", "(2,)", &[u64::MAX; 2]);
    assert_eq!(reduce(&folder, "in.npy", "mean"), u64::MAX as f64);
    for line in ["reduce @float64.npy --op mean", "scan @float64.npy -o out.npy"] {
        assert_failed(&without_f64(line), 1, "save the array as float32");
    }
}

#[test]
fn bad_input_is_refused_and_the_output_stays() {
    let folder = Folder::new();
    std::fs::write(folder.path("out.npy"), "kept").unwrap();
    folder.fails("scan @complex64.npy -o out.npy", 1, "the array is complex64");
    folder.fails("scan @int32.npy -o out.npy --op mean", 2, "mean");
    assert_eq!(std::fs::read(folder.path("out.npy")).unwrap(), b"kept");

    folder.write::<i32>("empty.npy", "<i4", "(0,)", &[]);
    assert_eq!(reduce(&folder, "empty.npy", "sum"), 0);
    folder.fails("reduce empty.npy --op min", 1, "empty or all NaN");
    folder.fails("reduce empty.npy", 2, "--op");
    folder.fails("reduce @complex128.npy --op sum", 1, "complex128");
}

#[test]
fn a_scan_takes_an_axis_or_segments() {
    let folder = Folder::new();
    folder.write("in.npy", "|u1", "(2, 3)", &[1u8, 2, 3, 4, 5, 255]);
    folder.succeeds("scan in.npy -o out.npy --axis -1");
    assert_eq!(folder.read::<u64>("out.npy", "<u8", "(2, 3)"), [1, 3, 6, 4, 9, 264]);
    folder.succeeds("scan in.npy -o out.npy --axis 0");
    assert_eq!(folder.read::<u64>("out.npy", "<u8", "(2, 3)"), [1, 2, 3, 5, 7, 258]);
    folder.fails("scan in.npy -o out.npy --axis 2", 1, "has no axis 2");

    folder.write("in.npy", "<i4", "(4,)", &[1, 2, 3, 4]);
    folder.write("offsets.npy", "<i8", "(4,)", &[0i64, 1, 1, 4]);
    folder.succeeds("scan in.npy -o out.npy --segments offsets.npy");
    assert_eq!(folder.read::<i64>("out.npy", "<i8", "(4,)"), [1, 2, 5, 9]);
    folder.fails(
        "scan in.npy -o out.npy --segments offsets.npy --axis 0",
        2,
        "cannot be used with",
    );
}

#[test]
fn a_reduction_takes_an_axis_or_segments() {
    let folder = Folder::new();
    folder.write("in.npy", "<i2", "(2, 3, 2)", &[1i16, 9, 5, 2, 3, 4, -1, 0, 7, 0, 7, -8]);
    assert_eq!(reduce(&folder, "in.npy --axis 1", "sum"), json!([[9, 15], [13, -8]]));
    assert_eq!(reduce(&folder, "in.npy --axis 1", "argmax"), json!([[1, 0], [1, 0]]));
    assert_eq!(
        reduce(&folder, "in.npy --axis -1", "mean"),
        json!([[5.0, 3.5, 3.5], [-0.5, 3.5, -0.5]])
    );
    folder.succeeds("reduce in.npy --op min --axis 0 -o out.npy");
    assert_eq!(folder.read::<i16>("out.npy", "<i2", "(3, 2)"), [-1, 0, 5, 0, 3, -8]);
    folder.succeeds("reduce in.npy --op sum -o out.npy");
    assert_eq!(folder.read::<i64>("out.npy", "<i8", "()"), [29]);

    folder.write("in.npy", "<i8", "(3,)", &[i64::MAX, i64::MAX, -4]);
    folder.write("offsets.npy", "<u4", "(4,)", &[0u32, 2, 2, 3]);
    let means = reduce(&folder, "in.npy --segments offsets.npy", "mean");
    assert_eq!(means, json!([i64::MAX as f64, "nan", -4.0]));
}

#[test]
fn a_part_with_nothing_to_compare_gives_the_identity() {
    let folder = Folder::new();
    let of_segments = |op| reduce(&folder, "in.npy --segments offsets.npy", op);
    folder.write("offsets.npy", "<u4", "(4,)", &[0u32, 2, 2, 3]);
    folder.write("in.npy", "|i1", "(3,)", &[1i8, 2, 3]);
    assert_eq!(of_segments("max"), json!([2, -128, 3]));
    assert_eq!(of_segments("argmax"), json!([1, -1, 0]));
    folder.write("in.npy", "<f4", "(3,)", &[f32::NAN, f32::NAN, 3.0]);
    assert_eq!(of_segments("min"), json!(["inf", "inf", 3.0]));

    folder.write::<f32>("in.npy", "<f4", "(2, 0)", &[]);
    assert_eq!(reduce(&folder, "in.npy --axis 1", "argmin"), json!([-1, -1]));
    assert_eq!(reduce(&folder, "in.npy --axis 0", "argmin"), json!([]));
    folder.fails("reduce in.npy --op min -o out.npy", 1, "empty or all NaN");
}

#[test]
fn segments_of_several_axes_are_those_of_the_first() {
    let folder = Folder::new();
    folder.write("in.npy", "<i8", "(3, 1, 2)", &[1i64, 4, 3, 2, 5, -6]);
    folder.write("at.npy", "<u4", "(4,)", &[0u32, 2, 3, 3]);
    let reduce =
        |op| folder.succeeds(&format!("reduce in.npy --op {op} --segments at.npy -o out.npy"));
    for (op, expected) in [
        ("sum", [4, 6, 5, -6, 0, 0]),
        ("max", [3, 4, 5, -6, i64::MIN, i64::MIN]),
        ("argmin", [0, 1, 0, 0, -1, -1]),
    ] {
        reduce(op);
        assert_eq!(folder.read::<i64>("out.npy", "<i8", "(3, 1, 2)"), expected, "{op}");
    }
    reduce("mean");
    assert_eq!(folder.read::<f64>("out.npy", "<f8", "(3, 1, 2)")[..4], [2.0, 3.0, 5.0, -6.0]);
    folder.write::<f32>("in.npy", "<f4", "(3, 0)", &[]);
    reduce("sum");
    assert!(folder.read::<f32>("out.npy", "<f4", "(3, 0)").is_empty());
}
