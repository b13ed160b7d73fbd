//! A lens's glare as a convolution.

use anyhow::{Context, Result};
use image::Rgb32FImage;
use vkprim::fft::{Convolution, Layout, Mode};
use vkprim::{Gpu, Len};

pub const KERNEL_SIDE: u64 = 257;
/// The part of the light that is scattered.
const SCATTERED: f32 = 0.04;

/// A sharp core, a halo, and the six spikes of a hexagonal aperture. It sums to 1.
pub fn kernel() -> Vec<f32> {
    let radius = (KERNEL_SIDE / 2) as f32;
    let glare = |index: u64| {
        let (x, y) = ((index % KERNEL_SIDE) as f32 - radius, (index / KERNEL_SIDE) as f32 - radius);
        let distance = x.hypot(y);
        let spike = |degrees: f32| {
            let (sin, cos) = degrees.to_radians().sin_cos();
            (-(x * sin - y * cos).powi(2)).exp() / (1.0 + distance).powi(2)
        };
        let halo = 0.5 / (1.0 + distance).powi(3);
        (halo + spike(15.0) + spike(75.0) + spike(135.0)) * (1.0 - distance / radius).max(0.0)
    };
    let mut taps: Vec<f32> = (0..KERNEL_SIDE * KERNEL_SIDE).map(glare).collect();
    let scale = SCATTERED / taps.iter().sum::<f32>();
    taps.iter_mut().for_each(|tap| *tap *= scale);
    taps[(KERNEL_SIDE * KERNEL_SIDE / 2) as usize] += 1.0 - SCATTERED;
    taps
}

/// The picture with glare, and the plan that made it.
pub fn bloom(gpu: &Gpu, picture: &Rgb32FImage) -> Result<(Rgb32FImage, String)> {
    // The three channels are a batch, and stay interleaved.
    let (width, height) = (u64::from(picture.width()), u64::from(picture.height()));
    let channels = Layout::new(&[3 * width, 3], 1);
    let built = Convolution::real::<f32>(&[height, width], &[KERNEL_SIDE, KERNEL_SIDE])
        .mode(Mode::Same)
        .max_batch(3)
        .input(channels.clone())
        .output(channels)
        .build(gpu.device())?;

    // Once: the tables, and the kernel's spectrum.
    let (convolution, _tables) = gpu.initialize(&built)?;
    let (scratch, spectrum) =
        (gpu.scratch(convolution.scratch())?, gpu.scratch(convolution.spectrum())?);
    let kernel = gpu.upload(&kernel())?;
    gpu.run(|rec| {
        convolution.record_spectrum(rec, kernel.slice(), spectrum.slice(), scratch.slice())
    })?;

    // Each frame.
    let (input, output) = (gpu.upload(picture.as_raw())?, gpu.buffer(3 * width * height)?);
    gpu.run(|rec| {
        convolution.record(
            rec,
            input.slice(),
            spectrum.slice(),
            output.slice(),
            Len::Host(3),
            scratch.slice(),
        )
    })?;

    let bloomed =
        Rgb32FImage::from_raw(picture.width(), picture.height(), gpu.read(output.slice())?);
    Ok((bloomed.context("the result has the wrong size")?, convolution.plan().to_string()))
}
