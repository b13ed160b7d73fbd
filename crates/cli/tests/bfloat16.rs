//! Arrays of bfloat16, which ml_dtypes saves as `<V2`.

mod common;

use common::{Folder, reduce};

fn bits<const N: usize>(numbers: [f32; N]) -> [u16; N] {
    numbers.map(|number| vkprim::Bf16::from_f32(number).to_bits())
}

#[test]
fn every_command_reads_and_writes_it() {
    let dir = Folder::new();
    // The first is beyond a float16, whose bits these must not be taken for.
    let large = 2f32.powi(20);
    dir.write("in.npy", "<V2", "(4,)", &bits([large, -large, 0.5, 0.5]));
    let halves = |line: &str, shape| {
        dir.succeeds(&format!("{line} -o out.npy"));
        dir.read::<u16>("out.npy", "<V2", shape)
    };
    assert_eq!(halves("scan in.npy --op min", "(4,)"), bits([large, -large, -large, -large]));
    assert_eq!(halves("reduce in.npy --op max", "()"), bits([large]));
    assert_eq!(halves("unique in.npy", "(3,)"), bits([-large, 0.5, large]));
    assert_eq!(halves("fft in.npy --real --inverse --length 1", "(1,)"), bits([large]));
    assert_eq!(halves("sort in.npy --range=-1..1e5", "(4,)"), bits([-large, 0.5, 0.5, large]));
    dir.succeeds("search out.npy in.npy -o places.npy");
    assert_eq!(dir.read::<i64>("places.npy", "<i8", "(4,)"), [3, 0, 1, 1]);

    assert_eq!(reduce(&dir, "in.npy", "sum"), 1.0);
    dir.succeeds("scan in.npy --wide -o out.npy");
    assert_eq!(dir.read::<f32>("out.npy", "<f4", "(4,)"), [large, 0.0, 0.5, 1.0]);
    dir.succeeds("top-k in.npy -k 2 -o out.npy");
    assert_eq!(dir.read::<u32>("out.npy", "<u4", "(2,)"), [0, 2]);
    dir.write("bins.npy", "|u1", "(4,)", &[0u8, 1, 2, 2]);
    dir.succeeds("bincount bins.npy --weights in.npy -o out.npy");
    assert_eq!(dir.read::<f32>("out.npy", "<f4", "(3,)"), [large, -large, 1.0]);
}
