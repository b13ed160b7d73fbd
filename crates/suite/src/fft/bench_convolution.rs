//! Times a bloom: real pictures convolved with a prepared kernel.

use anyhow::{Result, ensure};
use vkprim::fft::{Convolution, Mode};
use vkprim::{Buffer, Gpu, Len};

use super::bench::random;
use super::twin::{Complex64, convolution_at, relative_error};
use crate::bench::{Benchmark, Built, Workload};

const SIDE: u64 = 65;

/// The largest picture of which `points` hold three channels.
pub fn benchmark(points: u64) -> Option<Benchmark> {
    let shape =
        [[1080, 1920], [270, 480], [68, 120]].into_iter().find(|[y, x]| 3 * y * x <= points)?;
    Some(Benchmark::new("fft/convolution", format!("3x{}x{}", shape[0], shape[1]), move |gpu| {
        let (input, taps) = (random::<f32>(3 * shape[0] * shape[1]), random::<f32>(SIDE * SIDE));
        let (source, kernel, output) =
            (gpu.upload(&input)?, gpu.upload(&taps)?, gpu.upload(&input)?);
        Ok(Bloom { shape, source, kernel, output })
    }))
}

struct Bloom {
    shape: [u64; 2],
    source: Buffer<f32>,
    kernel: Buffer<f32>,
    output: Buffer<f32>,
}

impl Workload for Bloom {
    fn items(&self) -> u64 {
        self.source.slice().len()
    }

    fn build(&self, gpu: &Gpu) -> Result<Built> {
        let builder =
            Convolution::real::<f32>(&self.shape, &[SIDE; 2]).mode(Mode::Same).max_batch(3);
        let (bloom, tables) = gpu.initialize(&builder.build(gpu.device())?)?;
        let (spectrum, scratch) = (gpu.scratch(bloom.spectrum())?, gpu.scratch(bloom.scratch())?);
        gpu.run(|rec| {
            bloom.record_spectrum(rec, self.kernel.slice(), spectrum.slice(), scratch.slice())
        })?;
        let (input, output) = (self.source.slice(), self.output.slice());
        Built::new(gpu, bloom.cost(3), bloom.scratch(), move |rec, scratch| {
            let _alive = &tables;
            bloom.record(rec, input, spectrum.slice(), output, Len::Host(3), scratch)
        })
    }

    /// A few hundred pixels of the last channel, against the definition.
    fn verify(&self, gpu: &Gpu) -> Result<()> {
        let [height, width] = self.shape;
        let read = |buffer: &Buffer<f32>, first: u64| -> Result<Vec<Complex64>> {
            let reals = gpu.read(buffer.slice().slice(first..)?)?;
            Ok(reals.into_iter().map(|real| f64::from(real).into()).collect())
        };
        let last = 2 * height * width;
        let (input, kernel) = (read(&self.source, last)?, read(&self.kernel, 0)?);
        ensure!(input.iter().any(|point| point.re != 0.0), "the input was lost");
        let output = read(&self.output, last)?;
        let pixel = |index: u64| {
            let at = [index / width, index % width].map(|index| index + SIDE / 2);
            (output[index as usize], convolution_at(&input, &self.shape, &kernel, &[SIDE; 2], &at))
        };
        let sample = (0..height * width).step_by((height * width / 300) as usize | 1);
        let (got, expected): (Vec<_>, Vec<_>) = sample.map(pixel).unzip();
        let error = relative_error(&got, &expected);
        ensure!(error <= 1e-6, "the relative error is {error:.2e}");
        Ok(gpu.run(|job| job.copy(self.source.slice(), self.output.slice()))?)
    }
}
