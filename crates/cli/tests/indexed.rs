//! `vkprim gather` and `scatter`.

mod common;

use common::Folder;

#[test]
fn gather_takes_along_the_first_axis_or_another() {
    let folder = Folder::new();
    folder.write("in.npy", "<i2", "(2, 3)", &[1i16, 2, 3, 4, 5, 6]);
    folder.write("at.npy", "<i8", "(1, 3)", &[-1i64, 0, 1]);
    folder.succeeds("gather in.npy at.npy -o out.npy");
    assert_eq!(folder.read::<i16>("out.npy", "<i2", "(1, 3, 3)"), [4, 5, 6, 1, 2, 3, 4, 5, 6]);
    folder.succeeds("gather in.npy at.npy -o out.npy --axis 0");
    assert_eq!(folder.read::<i16>("out.npy", "<i2", "(1, 3)"), [4, 2, 6]);
    folder.fails("gather in.npy at.npy -o out.npy --axis 1", 1, "on every axis but 1");

    folder.write("at.npy", "|u1", "(2, 2)", &[2u8, 0, 1, 1]);
    folder.succeeds("gather in.npy at.npy -o out.npy --axis -1");
    assert_eq!(folder.read::<i16>("out.npy", "<i2", "(2, 2)"), [3, 1, 5, 5]);
    folder.fails("gather in.npy at.npy -o out.npy", 1, "index 2 is not within 2 elements");

    folder.write::<i64>("at.npy", "<i8", "(2, 0)", &[]);
    folder.succeeds("gather in.npy at.npy -o out.npy --axis 1");
    assert!(folder.read::<i16>("out.npy", "<i2", "(2, 0)").is_empty());
    folder.write("at.npy", "<f4", "(1,)", &[0f32]);
    folder.fails("gather in.npy at.npy -o out.npy", 1, "must be integers, not float32");
    folder.write("at.npy", "|b1", "(2,)", &[0u8, 1]);
    folder.fails("gather in.npy at.npy -o out.npy", 1, "must be integers, not bool");
}

#[test]
fn in_a_scatter_the_last_of_equal_indices_wins() {
    let folder = Folder::new();
    folder.write("in.npy", "<f4", "(3, 2)", &[1f32, 2.0, 3.0, 4.0, 5.0, 6.0]);
    folder.write("at.npy", "<i4", "(3,)", &[2, 0, 2]);
    folder.succeeds("scatter in.npy at.npy -o out.npy");
    assert_eq!(folder.read::<f32>("out.npy", "<f4", "(3, 2)"), [3.0, 4.0, 0.0, 0.0, 5.0, 6.0]);
    folder.fails("scatter in.npy at.npy -o out.npy --len 2", 1, "index 2 is not within 2");

    folder.write("at.npy", "<i4", "(3, 2)", &[0, 1, 0, 1, -1, 1]);
    folder.succeeds("scatter in.npy at.npy -o out.npy --len 4");
    assert_eq!(folder.read::<f32>("out.npy", "<f4", "(4,)"), [3.0, 6.0, 0.0, 5.0]);
    folder.write("at.npy", "<u8", "(3,)", &[0, 1, u64::MAX]);
    folder.fails("scatter in.npy at.npy -o out.npy", 1, "over the limit");
    folder.write("at.npy", "<i4", "(2,)", &[0, 1]);
    folder.fails("scatter in.npy at.npy -o out.npy", 1, "must start with that of the indices");
}
