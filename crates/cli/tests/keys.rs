//! `vkprim top-k`, `unique`, `search` and `merge`.

mod common;

use common::Folder;

#[test]
fn top_k_takes_the_best_of_each_row() {
    let folder = Folder::new();
    folder.write("in.npy", "<f2", "(2, 3)", &[0x3C00u16, 0x4000, 0xBC00, 0xFC00, 0xFC00, 0xFC00]);
    folder.succeeds("top-k in.npy -k 2 -o out.npy");
    assert_eq!(folder.read::<u32>("out.npy", "<u4", "(2, 2)"), [1, 0, 0, 1]);
    folder.succeeds("top-k in.npy -k 0 -o out.npy");
    assert!(folder.read::<u32>("out.npy", "<u4", "(2, 0)").is_empty());
    folder.fails("top-k in.npy -k 4 -o out.npy", 1, "k is 4, but a row has only 3 keys");

    folder.write("in.npy", "|i1", "(4,)", &[5i8, -7, 5, 0]);
    folder.succeeds("top-k in.npy -k 4 --smallest -o out.npy");
    assert_eq!(folder.read::<u32>("out.npy", "<u4", "(4,)"), [1, 3, 0, 2]);
    folder.write::<f32>("in.npy", "<f4", "(0, 5)", &[]);
    folder.succeeds("top-k in.npy -k 2 -o out.npy");
    assert!(folder.read::<u32>("out.npy", "<u4", "(0, 2)").is_empty());
}

#[test]
fn top_k_gives_a_row_for_each_segment() {
    let folder = Folder::new();
    folder.write("in.npy", "<i4", "(5,)", &[5, 1, 3, 2, 9]);
    folder.write("at.npy", "<i8", "(3,)", &[0i64, 3, 5]);
    folder.succeeds("top-k in.npy -k 2 --segments at.npy -o out.npy");
    assert_eq!(folder.read::<u32>("out.npy", "<u4", "(2, 2)"), [0, 2, 1, 0]);
    folder.fails("top-k in.npy -k 3 --segments at.npy -o out.npy", 1, "segment 1 has only 2 keys");
}

#[test]
fn unique_has_one_zero_and_one_nan() {
    let folder = Folder::new();
    folder.write("in.npy", "<f4", "(2, 3)", &[0.0, f32::NAN, -2.0, -0.0, -f32::NAN, 0.0]);
    folder.succeeds("unique in.npy -o out.npy --counts-out counts.npy --inverse-out inverse.npy");
    assert_eq!(
        folder.read::<u32>("out.npy", "<f4", "(3,)"),
        [-2.0, 0.0, f32::NAN].map(f32::to_bits)
    );
    assert_eq!(folder.read::<i64>("counts.npy", "<i8", "(3,)"), [1, 3, 2]);
    assert_eq!(folder.read::<i64>("inverse.npy", "<i8", "(2, 3)"), [1, 2, 0, 1, 2, 1]);

    folder.write::<u16>("in.npy", "<u2", "(0,)", &[]);
    folder.succeeds("unique in.npy -o out.npy");
    assert!(folder.read::<u16>("out.npy", "<u2", "(0,)").is_empty());
}

#[test]
fn search_compares_values_whatever_their_types() {
    let folder = Folder::new();
    let places = |options: &str, shape| {
        folder.succeeds(&format!("search sorted.npy needles.npy -o out.npy {options}"));
        folder.read::<i64>("out.npy", "<i8", shape)
    };
    folder.write("sorted.npy", "<i4", "(4,)", &[-1, 0, 0, 3]);
    folder.write("needles.npy", "<f4", "(2, 2)", &[-0.0, 2.5, -f32::NAN, -9.0]);
    assert_eq!(places("", "(2, 2)"), [1, 3, 4, 0]);
    assert_eq!(places("--right", "(2, 2)"), [3, 3, 4, 0]);
    folder.write("needles.npy", "<u8", "(2,)", &[u64::MAX, 0]);
    assert_eq!(places("", "(2,)"), [4, 1]);

    folder.write("sorted.npy", "<u8", "(2,)", &[u64::MAX - 1, u64::MAX]);
    assert_eq!(places("", "(2,)"), [1, 0]);
    folder.write("sorted.npy", "<i4", "(3,)", &[1, 3, 2]);
    folder.fails(
        "search sorted.npy needles.npy -o out.npy",
        1,
        "sorted.npy: the keys are not sorted",
    );
}

#[test]
fn every_command_orders_floats_as_numpy_does() {
    let folder = Folder::new();
    let indices = |line: &str, shape| {
        folder.succeeds(&format!("{line} -o out.npy"));
        folder.read::<u32>("out.npy", "<u4", shape)
    };
    folder.write("in.npy", "<f4", "(3,)", &[1.0, -f32::NAN, 0.0]);
    folder.succeeds("sort in.npy -o sorted.npy");
    let sorted = folder.read::<u32>("sorted.npy", "<f4", "(3,)");
    assert_eq!(sorted, [0.0, 1.0, -f32::NAN].map(f32::to_bits));
    folder.succeeds("search sorted.npy in.npy -o out.npy");
    assert_eq!(folder.read::<i64>("out.npy", "<i8", "(3,)"), [1, 2, 0]);

    folder.write("in.npy", "<f8", "(2,)", &[0.0f64, -0.0]);
    assert_eq!(indices("grade in.npy", "(2,)"), [0, 1]);
    assert_eq!(indices("grade in.npy --range=0..-0", "(2,)"), [0, 1]);
    folder.write("in.npy", "<f4", "(4,)", &[1.0, -f32::NAN, 2.0, f32::NAN]);
    assert_eq!(indices("top-k in.npy -k 1 --smallest", "(1,)"), [0]);
    assert_eq!(indices("top-k in.npy -k 1", "(1,)"), [2]);
}

#[test]
fn merge_puts_the_first_list_first_on_a_tie() {
    let (folder, [zero, negative_zero, one, nan]) = (Folder::new(), [0u16, 0x8000, 0x3C00, 0xFE00]);
    folder.write("first.npy", "<f2", "(2,)", &[zero, nan]);
    folder.write("second.npy", "<f2", "(2,)", &[negative_zero, one]);
    folder.succeeds("merge first.npy second.npy -o out.npy");
    assert_eq!(folder.read::<u16>("out.npy", "<f2", "(4,)"), [zero, negative_zero, one, nan]);
    folder.write("second.npy", "<f2", "(2,)", &[one, zero]);
    folder.fails("merge first.npy second.npy -o out.npy", 1, "the second keys are not sorted");
    folder.write("second.npy", "<u2", "(0,)", &[0u16; 0]);
    folder.fails("merge first.npy second.npy -o out.npy", 1, "not float16 and uint16");
}

#[test]
fn search_takes_each_row_of_needles_to_its_own_row() {
    let folder = Folder::new();
    folder.write("sorted.npy", "<u4", "(2, 3)", &[4u32, 5, 9, 1, 2, 3]);
    folder.write("needles.npy", "<i8", "(2, 2)", &[5i64, -1, 3, 7]);
    folder.succeeds("search sorted.npy needles.npy -o out.npy");
    assert_eq!(folder.read::<i64>("out.npy", "<i8", "(2, 2)"), [1, 0, 2, 3]);
    folder.write("sorted.npy", "<u4", "(2, 2)", &[4u32, 5, 2, 1]);
    folder.fails("search sorted.npy needles.npy -o out.npy", 1, "the keys of row 1 are not sorted");
    folder.write("needles.npy", "<i8", "(2,)", &[5i64, 3]);
    folder.fails("search sorted.npy needles.npy -o out.npy", 1, "a row of needles for each row");
}
