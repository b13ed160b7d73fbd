//! Results that others published. `data/fft/README.md` says where each comes from.

use anyhow::{Result, ensure};
use serde::Deserialize;
use vkprim::fft::Fft;
use vkprim_suite::fft::placement::Float;
use vkprim_suite::fft::support::{check_all, has_f64};
use vkprim_suite::fft::twin::{Complex64, relative_error};
use vkprim_suite::{Case, Depth, Rig};

const FFTW: &str = include_str!("../../data/fft/fftw_dft_cases.json");
const SUNSPOTS: &[u8] = include_bytes!("../../data/fft/sunspots_yearly.npy");

#[derive(Deserialize)]
struct Transform {
    input_re: Vec<f64>,
    expected_re: Vec<f64>,
    expected_im: Vec<f64>,
}

pub fn cases() -> Vec<Case> {
    vec![
        Case::new("fftw_results_match", Depth::Normal, |rig| match has_f64(rig) {
            true => fftw_results_match::<f64>(rig, 1e-13),
            false => fftw_results_match::<f32>(rig, 5e-7),
        }),
        Case::new("sunspots_peak_every_eleven_years", Depth::Normal, |rig| match has_f64(rig) {
            true => sunspots_peak_every_eleven_years::<f64>(rig, 1e-6),
            false => sunspots_peak_every_eleven_years::<f32>(rig, 5e-3),
        }),
    ]
}

fn widened<T: Float>(points: &[[T; 2]]) -> Vec<Complex64> {
    points.iter().map(|&[re, im]| Complex64::new(re.widened(), im.widened())).collect()
}

fn fftw_results_match<T: Float>(rig: &Rig, bound: f64) -> Result<()> {
    let cases: Vec<Transform> = serde_json::from_str(FFTW)?;
    ensure!(cases.len() == 28, "{} cases were read", cases.len());
    check_all(&Vec::from_iter(0..cases.len()), |&index| {
        let case = &cases[index];
        let input: Vec<_> = case.input_re.iter().map(|&re| [re, 0.0].map(T::nearest)).collect();
        let expected: Vec<_> = case
            .expected_re
            .iter()
            .zip(&case.expected_im)
            .map(|(&re, &im)| Complex64::new(re, im))
            .collect();
        let error = relative_error(&widened(&rig.gpu.fft(&input)?), &expected);
        ensure!(error <= bound, "length {}: the relative error is {error:.2e}", input.len());
        Ok(())
    })
}

fn sunspots_peak_every_eleven_years<T: Float>(rig: &Rig, tolerance: f64) -> Result<()> {
    const YEARS: usize = 309;
    let (numbers, _) = SUNSPOTS[SUNSPOTS.len() - 8 * YEARS..].as_chunks();
    let numbers: Vec<T> =
        numbers.iter().map(|&bytes| T::nearest(f64::from_le_bytes(bytes))).collect();
    let spectrum = widened(&rig.gpu.transform(Fft::real_to_complex(&[YEARS as u64]), &numbers)?);
    let peak =
        (1..spectrum.len()).max_by(|&a, &b| spectrum[a].norm().total_cmp(&spectrum[b].norm()));
    ensure!(peak == Some(28), "the peak is at {peak:?}");
    let miss = (spectrum[28] - Complex64::new(-4391.782265, -1253.691784)).norm();
    ensure!(
        miss <= tolerance && spectrum[0].im == 0.0,
        "bin 28 is {} and bin 0 {}",
        spectrum[28],
        spectrum[0]
    );
    Ok(())
}
