//! Overlap-add on the CPU in f64.

use std::f64::consts::TAU;

use super::twin::Complex64;

/// The periodic form, which SciPy's STFT uses by default.
pub fn hann(len: u64) -> Vec<f32> {
    (0..len).map(|at| (0.5 - 0.5 * (TAU * at as f64 / len as f64).cos()) as f32).collect()
}

/// The signal of `frames`, which lie one after the other, as SciPy's `istft` adds and divides them.
pub fn overlap_add(frames: &[Complex64], window: &[f32], hop: usize) -> Vec<Complex64> {
    let len = (frames.len() / window.len() - 1) * hop + window.len();
    let mut sums = vec![(Complex64::ZERO, 0.0); len];
    for (number, frame) in frames.chunks(window.len()).enumerate() {
        for (sums, (value, &weight)) in
            sums[number * hop..].iter_mut().zip(frame.iter().zip(window))
        {
            sums.0 += value * f64::from(weight);
            sums.1 += f64::from(weight).powi(2);
        }
    }
    sums.into_iter().map(|(sum, energy)| if energy > 1e-10 { sum / energy } else { sum }).collect()
}
