//! Windows, and arrays of 16-bit floats.

use anyhow::{Result, ensure};
use vkprim::fft::Fft;
use vkprim::{Bf16, F16};
use vkprim_suite::Depth::{Brief, Full, Normal};
use vkprim_suite::fft::placement::Float;
use vkprim_suite::fft::problem::Kind::{ComplexToReal, Forward, Inverse, RealToComplex};
use vkprim_suite::fft::problem::{KINDS, Problem};
use vkprim_suite::fft::support::{check_all, has_f64, with_short_passes};
use vkprim_suite::{Case, Rig, expect_error};

use super::transforms::{line, random_problem};

pub fn cases() -> Vec<Case> {
    vec![
        Case::new("fused/windowed_frames_of_halves_match", Brief, |rig| {
            line(RealToComplex, 16).batch(9).input(&[1], 6).aligned().windowed().check::<F16>(rig)
        }),
        Case::new("fused/a_window_multiplies_the_signal", Normal, |rig| {
            let problems =
                [Problem::new(Forward, &[3, 4, 5]).axes(&[2, 0]), line(ComplexToReal, 12)];
            check_all(&problems, |problem| problem.clone().windowed().check::<f32>(rig))
        }),
        Case::new("fused/halves_are_rounded_once_and_keep_their_neighbours", Normal, |rig| {
            Problem::new(Inverse, &[4, 6]).batch(2).in_place().check::<Bf16>(rig)?;
            line(ComplexToReal, 15).output(&[3], 46).check::<F16>(rig)
        }),
        Case::new("fused/every_half_is_read_and_rounded_exactly", Normal, |rig| {
            every_half::<F16>(rig).and(every_half::<Bf16>(rig))
        }),
        Case::new("fused/bad_windows_are_refused", Normal, bad_windows_are_refused),
        Case::new("fused/long_plans_take_windows_and_halves", Full, long_plans),
        Case::new("sweep/windows_and_halves", Full, sweep),
    ]
}

/// A transform of one point gives that point times its window.
fn every_half<T: Float>(rig: &Rig) -> Result<()> {
    let halves: Vec<[T; 2]> = bytemuck::pod_collect_to_vec(&Vec::from_iter(0..=u16::MAX));
    // These keep the value, give ties among denormal and normal numbers, round and overflow.
    for weight in [1.0f32, 0.5, 1.5, 1.0 / 3.0, 1000.1] {
        let window = rig.gpu.upload(&[weight])?;
        let products = rig.gpu.transform(Fft::complex(&[1]).window(window.slice()), &halves)?;
        for (half, got) in halves.as_flattened().iter().zip(products.as_flattened()) {
            let number = half.widened() as f32;
            let (got, wanted) = (got.widened(), T::nearest((number * weight).into()).widened());
            // A device may flush an f32's denormals, and need not keep a NaN through a product.
            let is_free =
                number.is_nan() || number.is_subnormal() || (number * weight).is_subnormal();
            ensure!(got == wanted || is_free, "{half:?} times {weight} is {got}, not {wanted}");
        }
    }
    Ok(())
}

fn bad_windows_are_refused(rig: &Rig) -> Result<()> {
    let (gpu, device) = (&rig.gpu, rig.device());
    let (weights, describe) =
        (gpu.upload(&[1f32; 16])?, || Fft::complex::<f32>(&[4, 8]).axes(&[1]));
    let eight = weights.slice().slice(..8)?;
    expect_error(describe().window(weights.slice()).build(device), "holds 16 weights")?;
    expect_error(
        describe().window(weights.slice().cast::<f64>()).build(device),
        "computes in f32",
    )?;
    let askew = weights.slice().bytes().slice(2..34)?.cast::<f32>();
    expect_error(describe().window(askew).build(device), "starts at byte")?;
    let describe = || Fft::complex::<F16>(&[1]).window(eight.slice(..1).unwrap_or_default());
    let (fft, _tables) = gpu.initialize(&describe().build(device)?)?;
    let (input, scratch) = (gpu.buffer(1)?, gpu.scratch(fft.scratch())?);
    let one = vkprim::Len::Host(1);
    let run = |output| rig.run(|rec| fft.record(rec, input.slice(), output, one, scratch.slice()));
    expect_error(run(weights.slice().cast()), "overlap")?;
    drop(weights);
    expect_error(run(gpu.buffer(1)?.slice()), "was dropped")
}

fn sweep(rig: &Rig) -> Result<()> {
    let check = |rig: &Rig, seeds: std::ops::Range<u64>, most| {
        check_all(&Vec::from_iter(seeds), |&seed| {
            let problem = Problem { windowed: seed % 5 < 3, ..random_problem(seed, most) };
            let checked = match seed % 5 {
                0 => problem.check::<f32>(rig),
                1 if has_f64(rig) => problem.check::<f64>(rig),
                4 => problem.check::<Bf16>(rig),
                _ => problem.check::<F16>(rig),
            };
            checked.map_err(|error| error.context(format!("{problem:?}")))
        })
    };
    check(rig, 300..330, 5000)?;
    check(&with_short_passes(rig)?, 400..415, 600)
}

fn long_plans(rig: &Rig) -> Result<()> {
    let short = with_short_passes(rig)?;
    // Bluestein in one pass on pairs, and in three; and a long real transform.
    for (rig, len) in [(rig, 74), (&short, 37), (&short, 45)] {
        check_all(&KINDS, |&kind| line(kind, len).windowed().check::<F16>(rig))?;
    }
    let seamed = short.with_bindings_of(8 * 2048)?;
    line(Forward, 761).batch(2).windowed().check::<F16>(&seamed)
}
