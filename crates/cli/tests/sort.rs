//! `vkprim sort` and `vkprim grade`

mod common;

use std::fs;

use common::{Folder, assert_failed};

#[test]
fn sorts_keys_with_values_of_any_width() {
    let dir = Folder::new();
    dir.write("k.npy", "<f4", "(4,)", &[2.0f32, -0.0, 2.0, 0.0]);
    dir.write("wide.npy", "<i8", "(4,)", &[-1i64, -2, -3, -4]);
    dir.write("narrow.npy", "|u1", "(4,)", &[1u8, 2, 3, 4]);
    dir.succeeds("sort k.npy -o out.npy --descending --values wide.npy --values-out v.npy");
    assert_eq!(
        dir.read::<u32>("out.npy", "<f4", "(4,)"),
        [2.0f32, 2.0, -0.0, 0.0].map(f32::to_bits)
    );
    assert_eq!(dir.read::<i64>("v.npy", "<i8", "(4,)"), [-1, -3, -2, -4]);
    dir.succeeds("sort k.npy -o k.npy --values narrow.npy --values-out narrow.npy");
    assert_eq!(dir.read::<u8>("narrow.npy", "|u1", "(4,)"), [2, 4, 1, 3]);
}

#[test]
fn half_floats_follow_numpys_order_and_keep_their_bits() {
    let dir = Folder::new();
    // NaN, 1, -0, -2, +0, -NaN, -1
    let keys = [0x7E01u16, 0x3C00, 0x8000, 0xC000, 0x0000, 0xFE00, 0xBC00];
    dir.write("k.npy", "<f2", "(7,)", &keys);
    dir.succeeds("sort k.npy -o out.npy");
    assert_eq!(dir.read::<u16>("out.npy", "<f2", "(7,)"), [3, 6, 2, 4, 1, 0, 5].map(|i| keys[i]));
}

#[test]
fn grades_by_a_bit_range_in_either_byte_order() {
    let dir = Folder::new();
    dir.write("k.npy", ">u2", "(4,)", &[0x31u16, 0x20, 0x11, 0x00].map(u16::to_be));
    dir.succeeds("grade k.npy -o out.npy --bits 0..4");
    assert_eq!(dir.read::<u32>("out.npy", "<u4", "(4,)"), [1, 3, 0, 2]);
    dir.succeeds("grade k.npy -o out.npy --descending");
    assert_eq!(dir.read::<u32>("out.npy", "<u4", "(4,)"), [0, 1, 2, 3]);
}

#[test]
fn keys_outside_a_range_tie_with_its_ends() {
    let dir = Folder::new();
    dir.write("k.npy", "<f4", "(5,)", &[2000.0f32, 0.0, 5.0, -1.0, 1000.0]);
    dir.succeeds("grade k.npy -o out.npy --range 0.1..1000");
    assert_eq!(dir.read::<u32>("out.npy", "<u4", "(5,)"), [1, 3, 2, 0, 4]);
    dir.write("i.npy", "<i2", "(4,)", &[9i16, 3, -2, -7]);
    dir.succeeds("sort i.npy -o out.npy --range -2..=3");
    assert_eq!(dir.read::<i16>("out.npy", "<i2", "(4,)"), [-2, -7, 9, 3]);
    // 2, 1, -1, -2
    dir.write("h.npy", "<f2", "(4,)", &[0x4000u16, 0x3C00, 0xBC00, 0xC000]);
    dir.succeeds("grade h.npy -o out.npy --range -1..1");
    assert_eq!(dir.read::<u32>("out.npy", "<u4", "(4,)"), [2, 3, 0, 1]);

    dir.fails("sort h.npy -o out.npy --range 1..-1", 1, "1..-1 is reversed");
    dir.fails("sort h.npy -o out.npy --range=nan..0", 1, "nan..0 is reversed");
    dir.fails("sort i.npy -o out.npy --range 0..0.5", 1, "int16, and 0.5 is not");
    dir.fails("sort i.npy -o out.npy --range 5", 2, "two numbers");
}

#[test]
fn a_grade_counts_from_each_segments_start() {
    let dir = Folder::new();
    dir.write(
        "k.npy",
        "<f4",
        "(7,)",
        &[3.0, 1.0, 2.0, f32::INFINITY, f32::NAN, f32::NEG_INFINITY, 0.0],
    );
    dir.write("offsets.npy", "<i8", "(4,)", &[0i64, 3, 3, 7]);
    dir.succeeds("grade k.npy -o out.npy --segments offsets.npy");
    assert_eq!(dir.read::<u32>("out.npy", "<u4", "(7,)"), [1, 2, 0, 2, 3, 0, 1]);
}

#[test]
fn arrays_sort_and_grade_along_their_last_axis() {
    let dir = Folder::new();
    dir.write("k.npy", "<i2", "(2, 1, 3)", &[3i16, -1, 3, 9, 8, 7]);
    dir.succeeds("grade k.npy -o out.npy");
    assert_eq!(dir.read::<u32>("out.npy", "<u4", "(2, 1, 3)"), [1, 0, 2, 2, 1, 0]);
    dir.succeeds("sort k.npy -o out.npy --algorithm quicksort");
    assert_eq!(dir.read::<i16>("out.npy", "<i2", "(2, 1, 3)"), [-1, 3, 3, 7, 8, 9]);
    dir.write::<u8>("none.npy", "<f4", "(3, 0)", &[]);
    dir.succeeds("sort none.npy -o out.npy");
    assert_eq!(dir.read::<f32>("out.npy", "<f4", "(3, 0)"), [0.0; 0]);
}

#[test]
fn segments_sort_on_their_own_by_any_algorithm() {
    let dir = Folder::new();
    dir.write("k.npy", "<u4", "(7,)", &[9u32, 8, 7, 6, 5, 4, 3]);
    dir.write("o.npy", "<i8", "(4,)", &[1i64, 3, 3, 6]);
    for algorithm in ["auto", "radix", "quicksort"] {
        dir.succeeds(&format!("sort k.npy -o out.npy --segments o.npy --algorithm {algorithm}"));
        assert_eq!(dir.read::<u32>("out.npy", "<u4", "(7,)"), [9, 7, 8, 4, 5, 6, 3]);
    }
    dir.succeeds("sort k.npy -o out.npy --algorithm enumeration");
    assert_eq!(dir.read::<u32>("out.npy", "<u4", "(7,)"), [3, 4, 5, 6, 7, 8, 9]);
    for (offsets, cause) in
        [([0i64, -1], "-1 is not an offset"), ([3, 2], "decrease"), ([0, 8], "past the 7 keys")]
    {
        dir.write("o.npy", "<i8", "(2,)", &offsets);
        dir.fails("sort k.npy -o out.npy --segments o.npy", 1, cause);
    }
    dir.fails("sort k.npy -o out.npy --segments @numpy_python3.npy", 1, "must be integers");
}

#[test]
fn reads_what_numpy_writes() {
    let dir = Folder::new();
    for name in ["numpy_python3", "numpy_win64python2"] {
        dir.succeeds(&format!("sort @{name}.npy -o out.npy"));
        assert_eq!(dir.read::<f64>("out.npy", "<f8", "(2,)"), [1.0, 1.0]);
    }
    dir.write::<u8>("empty.npy", "<i4", "(0,)", &[]);
    dir.succeeds("grade empty.npy -o out.npy");
    assert_eq!(dir.read::<u32>("out.npy", "<u4", "(0,)"), [0; 0]);
}

#[test]
fn bad_input_names_its_cause_and_leaves_the_output() {
    let dir = Folder::new();
    fs::write(dir.path("out.npy"), "precious").unwrap();
    fs::write(dir.path("text.npy"), "3 1 2\n").unwrap();
    dir.write("k.npy", "<u4", "(3,)", &[3u32, 1, 2]);
    dir.write("short.npy", "<u4", "(4,)", &[3u32, 1, 2]);
    dir.write("boast.npy", "<u8", "(1000000000000,)", &[0u64]);
    for (arguments, status, cause) in [
        ("missing.npy", 1, "missing.npy"),
        ("text.npy", 1, "not an .npy"),
        ("short.npy", 1, "truncated"),
        ("boast.npy", 1, "8000000000000"),
        ("@object.npy", 1, "object"),
        ("@complex64.npy", 1, "no order"),
        ("@scalar.npy", 1, "no axis"),
        ("k.npy --bits 0..33", 1, "0..32"),
        ("k.npy --values @numpy_python3.npy --values-out v.npy", 1, "shape [2]"),
        ("k.npy --values k.npy --values-out nowhere/v.npy", 1, "nowhere"),
        ("k.npy --device 99", 1, "no device matches `99`"),
        ("k.npy --profile text.npy", 1, "not a profile"),
        ("k.npy --bits 8", 2, "such as 0..16"),
        ("k.npy --values k.npy", 2, "--values-out"),
    ] {
        dir.fails(&format!("sort -o out.npy {arguments}"), status, cause);
        assert_eq!(fs::read_to_string(dir.path("out.npy")).unwrap(), "precious");
    }
}

#[test]
fn a_missing_driver_is_named() {
    let dir = Folder::new();
    let mut command = dir.command("sort @int32.npy -o out.npy");
    command.env("VK_DRIVER_FILES", "none.json").env("VK_ICD_FILENAMES", "none.json");
    assert_failed(&command.output().unwrap(), 1, "no Vulkan driver");
}
