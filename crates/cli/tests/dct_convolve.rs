//! `vkprim dct`, `dst` and `convolve` as a user runs them. The expected values are SciPy's.

mod common;

use common::Folder;

#[track_caller]
fn assert_near<T: Copy + Into<f64>>(got: &[T], expected: &[f64]) {
    let got = Vec::from_iter(got.iter().map(|&value| value.into()));
    let is_near = got.iter().zip(expected).all(|(got, expected)| (got - expected).abs() < 1e-4);
    assert!(is_near && got.len() == expected.len(), "{got:?}");
}

#[test]
fn types_norms_and_precisions_follow_scipy() {
    let dir = Folder::new();
    dir.write("ints.npy", "<i2", "(3,)", &[1i16, 2, 4]);
    dir.succeeds("dct ints.npy -o out.npy");
    assert_near(&dir.read::<f64>("out.npy", "<f8", "(3,)"), &[14.0, -5.196152, 1.0]);

    // The halves 1, 2 and 4.
    dir.write("halves.npy", "<f2", "(3,)", &[0x3c00u16, 0x4000, 0x4400]);
    dir.succeeds("dst halves.npy --type 1 --norm ortho -o out.npy");
    assert_near(&dir.read::<f32>("out.npy", "<f4", "(3,)"), &[3.914214, -2.121320, 1.085786]);
    dir.succeeds("dst out.npy --type 1 --norm ortho --inverse -o back.npy");
    assert_near(&dir.read::<f32>("back.npy", "<f4", "(3,)"), &[1.0, 2.0, 4.0]);

    dir.write("points.npy", "<c8", "(2, 1)", &[1f32, 2.0, 3.0, 5.0]);
    dir.succeeds("dct points.npy --type 1 --axes 0 -o out.npy");
    assert_near(&dir.read::<f32>("out.npy", "<c8", "(2, 1)"), &[4.0, 7.0, -2.0, -3.0]);

    dir.write("none.npy", "<f4", "(0, 6)", &[0f32; 0]);
    dir.succeeds("dct none.npy -o out.npy");
    assert!(dir.read::<f32>("out.npy", "<f4", "(0, 6)").is_empty());
}

#[test]
fn more_axes_than_the_library_takes_go_one_at_a_time() {
    let dir = Folder::new();
    dir.write("in.npy", "<f4", "(2, 1, 2, 1, 2)", &[1f32, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 9.0]);
    dir.succeeds("dct in.npy --type 1 --axes 0,2,-1 -o out.npy");
    let got = dir.read::<f32>("out.npy", "<f4", "(2, 1, 2, 1, 2)");
    assert_near(&got, &[37.0, -5.0, -9.0, 1.0, -17.0, 1.0, 1.0, -1.0]);
}

#[test]
fn convolve_has_scipys_modes_and_types() {
    let dir = Folder::new();
    dir.write("signal.npy", "<f4", "(4,)", &[1f32, 2.0, 4.0, 8.0]);
    dir.write("kernel.npy", "<f4", "(3,)", &[1f32, 0.0, -1.0]);
    for (arguments, shape, expected) in [
        ("signal.npy kernel.npy", "(6,)", &[1.0, 2.0, 3.0, 6.0, -4.0, -8.0][..]),
        ("kernel.npy signal.npy --mode same", "(3,)", &[2.0, 3.0, 6.0]),
        ("kernel.npy signal.npy --mode valid", "(2,)", &[3.0, 6.0]),
    ] {
        dir.succeeds(&format!("convolve {arguments} -o out.npy"));
        assert_near(&dir.read::<f32>("out.npy", "<f4", shape), expected);
    }

    // A kernel with fewer axes applies to each row.
    dir.write("rows.npy", "<i4", "(2, 2)", &[1i32, 2, 3, 4]);
    dir.write("turn.npy", "<c8", "(1,)", &[0f32, 1.0]);
    dir.succeeds("convolve rows.npy turn.npy -o out.npy");
    assert_near(
        &dir.read::<f64>("out.npy", "<c16", "(2, 2)"),
        &[0.0, 1.0, 0.0, 2.0, 0.0, 3.0, 0.0, 4.0],
    );
}

#[test]
fn bfloat16_stays_bfloat16() {
    let dir = Folder::new();
    let bits = |numbers: [f32; 2]| numbers.map(|number| vkprim::Bf16::from_f32(number).to_bits());
    dir.write("in.npy", "<V2", "(2,)", &bits([3.0, 1.0]));
    dir.succeeds("dct in.npy --type 1 -o out.npy");
    assert_eq!(dir.read::<u16>("out.npy", "<V2", "(2,)"), bits([4.0, 2.0]));
    dir.succeeds("convolve in.npy in.npy --mode same -o out.npy");
    assert_eq!(dir.read::<u16>("out.npy", "<V2", "(2,)"), bits([9.0, 6.0]));
}

#[test]
fn bad_requests_name_their_cause_and_write_nothing() {
    let dir = Folder::new();
    dir.write("row.npy", "<f4", "(1, 2)", &[0f32; 2]);
    dir.write("column.npy", "<f4", "(2, 1)", &[0f32; 2]);
    dir.write("line.npy", "<f4", "(2,)", &[0f32; 2]);
    dir.write("none.npy", "<f4", "(0,)", &[0f32; 0]);
    dir.write("five.npy", "<f4", "(2, 2, 2, 2, 2)", &[0f32; 32]);
    for (line, status, cause) in [
        ("dct column.npy --type 1", 1, "a DCT of type 1 needs at least 2"),
        ("dst none.npy", 1, "axis 0 has length 0"),
        ("dct line.npy --type 5", 2, "--type"),
        ("dst line.npy --axes 1", 1, "no axis 1"),
        ("convolve line.npy row.npy", 1, "no more than the signal"),
        ("convolve line.npy none.npy", 1, "the kernel has an axis of length 0"),
        ("convolve row.npy column.npy --mode valid", 1, "at least as long as the other"),
        ("convolve five.npy five.npy", 1, "4 is the most"),
    ] {
        dir.fails(&format!("{line} -o out.npy"), status, cause);
        assert!(!dir.path("out.npy").exists());
    }
}
