//! Solves Poisson's equation for the pressure in a channel: periodic in x, with walls in y through
//! which nothing flows. It takes a transform, a division and the inverse transform.
//!
//! `cargo run --release -p fourier --bin poisson -- [OUT.png]`

#[cfg(test)]
mod tests;

use std::f64::consts::PI;

use anyhow::{Context, Result, ensure};
use image::GrayImage;
use vkprim::fft::{Fft, Kind};
use vkprim::{Gpu, Len};

include!(concat!(env!("OUT_DIR"), "/poisson.rs"));

/// The cells, whose side is 1.
const WIDTH: usize = 512;
const HEIGHT: usize = 384;
/// The modes along x. The others mirror them.
const MODES: usize = WIDTH / 2 + 1;

/// The bound on the residual, relative to the source. Rounding the exact pressure to f32 alone leaves
/// a tenth of this, since the Laplacian takes small differences of large values.
const LARGEST_RESIDUAL: f64 = 1e-3;

fn main() -> Result<()> {
    let path = std::env::args().nth(1).unwrap_or("poisson.png".into());
    let source = source();
    let (pressure, dispatches) = solve(&Gpu::new()?, &source)?;
    let residual = residual(&pressure, &source);
    println!(
        "cells: {WIDTH} x {HEIGHT}, dispatches: {dispatches}, relative residual: {residual:.1e}"
    );
    ensure!(residual <= LARGEST_RESIDUAL, "the residual is over {LARGEST_RESIDUAL:e}");
    picture(&pressure).save(&path).with_context(|| format!("cannot write {path}"))?;
    println!("wrote {path}");
    Ok(())
}

/// The pressure whose five-point Laplacian is `source`, and the dispatches that it took. The source's
/// mean must be zero, as in any closed channel.
fn solve(gpu: &Gpu, source: &[f32]) -> Result<(Vec<f32>, u32)> {
    // The waves of a DCT-II are flat at both walls, and those of a Fourier transform are periodic.
    let shape = [HEIGHT as u64, WIDTH as u64];
    let forward = Fft::real_to_complex::<f32>(&shape).kind(0, Kind::Dct2);
    let back = Fft::complex_to_real::<f32>(&shape).kind(0, Kind::Dct2);
    // SAFETY: the operator has no loops or arrays.
    let forward = unsafe { forward.custom(divide::OPERATOR) };
    let (forward, _forward_tables) = gpu.initialize(&forward.build(gpu.device())?)?;
    let (back, _back_tables) = gpu.initialize(&back.build(gpu.device())?)?;

    let eigenvalues = gpu.upload(&eigenvalues())?;
    let forward =
        forward.using(eigenvalues.slice()).with(&divide::Params { first_of_y: MODES as u32 })?;
    let (field, modes) = (gpu.upload(source)?, gpu.buffer((HEIGHT * MODES) as u64)?);
    let scratch = gpu.scratch(vkprim::Scratch::shared_by([forward.scratch(), back.scratch()]))?;
    gpu.run(|rec| {
        forward.record(rec, field.slice(), modes.slice(), Len::Host(1), scratch.slice())?;
        rec.compute_barrier();
        back.record(rec, modes.slice(), field.slice(), Len::Host(1), scratch.slice())
    })?;
    Ok((gpu.read(field.slice())?, forward.cost(1).dispatches + back.cost(1).dispatches))
}

/// Those of the second difference: for each mode along x, and then for each along y.
fn eigenvalues() -> Vec<f32> {
    let of_wave = |radians_a_cell: f64| (-4.0 * (radians_a_cell / 2.0).sin().powi(2)) as f32;
    let along_x = (0..MODES).map(|mode| 2.0 * PI * mode as f64 / WIDTH as f64);
    let along_y = (0..HEIGHT).map(|mode| PI * mode as f64 / HEIGHT as f64);
    along_x.chain(along_y).map(of_wave).collect()
}

/// A spring against the lower wall, and an equal drain that lies across the periodic edge.
fn source() -> Vec<f32> {
    const RADIUS: f64 = 6.0;
    let blob = |[centre_x, centre_y]: [f64; 2]| {
        let cell = |index: usize| {
            let along_x = ((index % WIDTH) as f64 - centre_x).abs();
            let distance =
                along_x.min(WIDTH as f64 - along_x).hypot((index / WIDTH) as f64 - centre_y);
            (-(distance / RADIUS).powi(2)).exp()
        };
        let total: f64 = (0..WIDTH * HEIGHT).map(cell).sum();
        Vec::from_iter((0..WIDTH * HEIGHT).map(|index| cell(index) / total))
    };
    let (spring, drain) = (blob([200.0, 380.0]), blob([508.0, 120.0]));
    drain.iter().zip(spring).map(|(drain, spring)| (drain - spring) as f32).collect()
}

/// The five-point Laplacian in f64. Beyond a wall lies the mirror image of the cell before it.
fn laplacian(field: &[f32]) -> Vec<f64> {
    let at = |x: usize, y: usize| f64::from(field[y.min(HEIGHT - 1) * WIDTH + x % WIDTH]);
    let cell = |index: usize| {
        let (x, y) = (index % WIDTH, index / WIDTH);
        at(x + 1, y) + at(x + WIDTH - 1, y) + at(x, y + 1) + at(x, y.saturating_sub(1))
            - 4.0 * at(x, y)
    };
    (0..field.len()).map(cell).collect()
}

/// The L2 norm of what the equation misses by, over that of the source.
fn residual(pressure: &[f32], source: &[f32]) -> f64 {
    let source = source.iter().map(|&value| f64::from(value));
    let misses = laplacian(pressure)
        .into_iter()
        .zip(source.clone())
        .map(|(got, wanted)| (got - wanted).powi(2));
    (misses.sum::<f64>() / source.map(|value| value * value).sum::<f64>()).sqrt()
}

/// Bands of equal pressure, which meet the walls at right angles.
fn picture(pressure: &[f32]) -> GrayImage {
    const BANDS: f32 = 24.0;
    let largest =
        pressure.iter().fold(f32::MIN_POSITIVE, |largest, value| value.abs().max(largest));
    GrayImage::from_fn(WIDTH as u32, HEIGHT as u32, |x, y| {
        let level = 0.5 + 0.5 * pressure[y as usize * WIDTH + x as usize] / largest;
        [(255.0 * (level * BANDS).round() / BANDS) as u8].into()
    })
}
