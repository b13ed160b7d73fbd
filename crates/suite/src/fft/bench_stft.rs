//! Times an inverse STFT, with a Hann window and a hop of a quarter of it.

use anyhow::{Result, ensure};
use vkprim::fft::Fft;
use vkprim::{Buffer, Gpu, Len};

use super::bench::random;
use super::placement::Placement;
use super::problem::{Kind, Problem};
use super::stft::{hann, overlap_add};
use super::twin::{Complex64, relative_error};
use crate::bench::{Benchmark, Built, Workload};

const FRAME: u64 = 1024;
const HOP: u64 = FRAME / 4;
const BINS: u64 = FRAME / 2 + 1;
/// The frames whose signal is checked.
const CHECKED: u64 = 16;

/// With frames of `points` samples in all.
pub fn benchmark(points: u64) -> Option<Benchmark> {
    let frames = points / FRAME;
    let prepare = move |gpu: &Gpu| {
        let spectra = gpu.upload(&random::<f32>(2 * frames * BINS))?;
        Ok(Frames { frames, spectra, signal: gpu.buffer((frames - 1) * HOP + FRAME)? })
    };
    (frames >= CHECKED).then(|| Benchmark::new("fft/inverse_stft", FRAME.to_string(), prepare))
}

struct Frames {
    frames: u64,
    spectra: Buffer<f32>,
    signal: Buffer<f32>,
}

impl Workload for Frames {
    fn items(&self) -> u64 {
        self.frames * FRAME
    }

    fn build(&self, gpu: &Gpu) -> Result<Built> {
        let frames = self.frames;
        let builder = Fft::complex_to_real::<f32>(&[FRAME]).overlap_add(&hann(FRAME), HOP);
        let (fft, tables) = gpu.initialize(&builder.max_batch(frames).build(gpu.device())?)?;
        let (spectra, signal) = (self.spectra.slice().cast(), self.signal.slice());
        Built::new(gpu, fft.cost(frames), fft.scratch(), move |rec, scratch| {
            let _alive = &tables;
            fft.record(rec, spectra, signal, Len::Host(frames), scratch)
        })
    }

    /// The samples that the last frames cover, less a frame at each end: others reach the first, and
    /// the second has too little weight to be accurate.
    fn verify(&self, gpu: &Gpu) -> Result<()> {
        let first = self.frames - CHECKED;
        let spectra = gpu.read(self.spectra.slice().slice(2 * first * BINS..)?)?;
        ensure!(spectra.iter().any(|&part| part != 0.0), "the input was lost");
        let spectra = Placement::new(&[BINS], None, CHECKED, 2).gather(&spectra);
        let frames = Problem::new(Kind::ComplexToReal, &[FRAME]).expected(&spectra);
        let expected = overlap_add(&frames, &hann(FRAME), HOP as usize);

        let tail = self.signal.slice().slice(first * HOP..)?;
        let got = Vec::from_iter(
            gpu.read(tail)?.into_iter().map(|real| Complex64::from(f64::from(real))),
        );
        let inner = FRAME as usize..got.len() - FRAME as usize;
        let error = relative_error(&got[inner.clone()], &expected[inner]);
        ensure!(error <= 1e-6, "the relative error is {error:.2e}");
        Ok(gpu.write(tail, &vec![f32::NAN; got.len()])?)
    }
}
