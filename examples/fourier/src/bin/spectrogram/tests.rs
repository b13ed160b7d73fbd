//! The spectrogram against the CPU's.

use vkprim_suite::fft::twin::{Complex64, real_to_complex, relative_error};

use super::*;

#[test]
fn one_dispatch_gives_the_power_of_every_windowed_frame() {
    let (gpu, signal, window) =
        (Gpu::builder().validation(true).build().unwrap(), signal(), hann());
    let (powers, cost) = spectrogram(&gpu, &signal).unwrap();
    let frames = signal.windows(FRAME).step_by(HOP);
    assert_eq!(cost.dispatches, 1);
    assert_eq!(cost.data_bytes as usize, 4 * frames.len() * (FRAME + FREQUENCIES));

    let weighed = |(&sample, &weight): (&f32, &f32)| (f64::from(sample) * f64::from(weight)).into();
    let frames: Vec<Complex64> =
        frames.flat_map(|frame| frame.iter().zip(&window).map(weighed)).collect();
    let spectra = real_to_complex(&frames, &[FRAME as u64], &[0]);
    let expected = Vec::from_iter(spectra.iter().map(|point| point.norm_sqr().into()));
    let got = Vec::from_iter(powers.iter().map(|&power| f64::from(power).into()));
    let error = relative_error(&got, &expected);
    assert!(error <= 5e-7, "{error:e}");

    // At four seconds the sweep passes 3.6 kHz, which is frequency 90. It is 6 dB below the
    // loudest point, where it crosses the note.
    let picture = picture(&powers);
    let shade = |frequency: u32| picture[(399, picture.height() - 1 - frequency)][0];
    assert!(shade(90) > 225 && shade(180) < 10, "{} {}", shade(90), shade(180));
}
