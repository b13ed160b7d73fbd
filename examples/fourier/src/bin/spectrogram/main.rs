//! The power of a signal's windowed, overlapping frames, in one dispatch. The frames are never
//! copied out, and the complex spectra never reach memory.
//!
//! `cargo run --release -p fourier --bin spectrogram -- [OUT.png]`

#[cfg(test)]
mod tests;

use std::f64::consts::TAU;

use anyhow::{Context, Result};
use image::GrayImage;
use vkprim::fft::{Fft, Layout};
use vkprim::{Cost, Gpu, Len};

include!(concat!(env!("OUT_DIR"), "/spectrogram.rs"));

/// Frames of 25 ms that start 10 ms apart, as speech recognition takes them.
const SAMPLES_A_SECOND: usize = 16_000;
const FRAME: usize = 400;
const HOP: usize = 160;
const FREQUENCIES: usize = FRAME / 2 + 1;

fn main() -> Result<()> {
    let path = std::env::args().nth(1).unwrap_or("spectrogram.png".into());
    let (powers, cost) = spectrogram(&Gpu::new()?, &signal())?;
    picture(&powers).save(&path).with_context(|| format!("cannot write {path}"))?;
    let (frames, Cost { dispatches, data_bytes, .. }) = (powers.len() / FREQUENCIES, cost);
    println!(
        "frames: {frames}, dispatches: {dispatches}, traffic: {data_bytes} bytes\nwrote {path}"
    );
    Ok(())
}

/// The power of each frequency, frame by frame.
fn spectrogram(gpu: &Gpu, signal: &[f32]) -> Result<(Vec<f32>, Cost)> {
    let frames = signal.windows(FRAME).step_by(HOP).len() as u64;
    let (signal, window) = (gpu.upload(signal)?, gpu.upload(&hann())?);
    let builder = Fft::real_to_complex::<f32>(&[FRAME as u64])
        .input(Layout::new(&[1], HOP as u64))
        .max_batch(frames)
        .window(window.slice());
    // SAFETY: the operator has no loops or arrays.
    let built = unsafe { builder.custom(power::OPERATOR) }.build(gpu.device())?;
    let (fft, _tables) = gpu.initialize(&built)?;
    let (powers, scratch) = (gpu.buffer(frames * FREQUENCIES as u64)?, gpu.scratch(fft.scratch())?);
    gpu.run(|rec| {
        fft.record(rec, signal.slice(), powers.slice(), Len::Host(frames), scratch.slice())
    })?;
    Ok((gpu.read(powers.slice())?, fft.cost(frames)))
}

fn hann() -> Vec<f32> {
    (0..FRAME).map(|at| (0.5 - 0.5 * (TAU * at as f64 / FRAME as f64).cos()) as f32).collect()
}

/// Eight seconds of a sweep from 0 to 7.2 kHz, and of a note with four overtones and a vibrato.
fn signal() -> Vec<f32> {
    let sample = |index: usize| {
        let time = index as f64 / SAMPLES_A_SECOND as f64;
        let (sweep, note) = (450.0 * time * time, 880.0 * time + 8.0 * (TAU * time).sin());
        let overtones = [1.0, 2.0, 3.0, 4.0, 5.0].map(|n: f64| (TAU * n * note).sin() / (n * n));
        ((TAU * sweep).sin() + overtones.iter().sum::<f64>()) as f32
    };
    (0..8 * SAMPLES_A_SECOND).map(sample).collect()
}

/// Time runs to the right and frequency upwards. Black is 70 dB below the loudest.
fn picture(powers: &[f32]) -> GrayImage {
    const DECIBELS: f32 = 70.0;
    let loudest = powers.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    GrayImage::from_fn((powers.len() / FREQUENCIES) as u32, FREQUENCIES as u32, |x, y| {
        let power = powers[(x as usize + 1) * FREQUENCIES - 1 - y as usize];
        [(255.0 * (1.0 + 10.0 * (power / loudest).log10() / DECIBELS)) as u8].into()
    })
}
