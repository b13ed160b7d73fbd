//! Times real convolutions with a prepared kernel: a bloom, and filters on a long signal.

use anyhow::{Result, ensure};
use vkprim::fft::{Convolution, Mode};
use vkprim::{Buffer, Device, Gpu, Len};

use super::bench::random;
use super::placement::dense;
use super::twin::{Complex64, convolution_at, relative_error};
use crate::bench::{Benchmark, Built, Workload, largest_log2};

/// The largest picture of which `points` hold three channels.
pub fn bloom(points: u64) -> Option<Benchmark> {
    let shape =
        [[1080, 1920], [270, 480], [68, 120]].into_iter().find(|[y, x]| 3 * y * x <= points)?;
    let size = format!("3x{}x{}", shape[0], shape[1]);
    Some(Benchmark::new("fft/convolution", size, move |gpu| {
        Convolutions::new(gpu, &shape, &[65, 65], 3)
    }))
}

pub fn filters(device: &Device) -> [Benchmark; 2] {
    let log2 = largest_log2(device, if device.info().software { 20 } else { 24 }, 4);
    [53, 511].map(|taps| {
        let prepare = move |gpu: &Gpu| Convolutions::new(gpu, &[1 << log2], &[taps], 1);
        Benchmark::new(format!("fft/filter/{taps}-taps"), format!("2^{log2}"), prepare)
    })
}

struct Convolutions {
    shape: Vec<u64>,
    kernel_shape: Vec<u64>,
    batch: u64,
    source: Buffer<f32>,
    kernel: Buffer<f32>,
    output: Buffer<f32>,
}

impl Convolutions {
    fn new(gpu: &Gpu, shape: &[u64], kernel_shape: &[u64], batch: u64) -> Result<Self> {
        let input = random::<f32>(batch * shape.iter().product::<u64>());
        Ok(Self {
            shape: shape.to_vec(),
            kernel_shape: kernel_shape.to_vec(),
            batch,
            source: gpu.upload(&input)?,
            kernel: gpu.upload(&random::<f32>(kernel_shape.iter().product()))?,
            output: gpu.upload(&input)?,
        })
    }
}

impl Workload for Convolutions {
    fn items(&self) -> u64 {
        self.source.slice().len()
    }

    fn build(&self, gpu: &Gpu) -> Result<Built> {
        let batch = self.batch;
        let builder = Convolution::real::<f32>(&self.shape, &self.kernel_shape).mode(Mode::Same);
        let (convolution, tables) =
            gpu.initialize(&builder.max_batch(batch).build(gpu.device())?)?;
        let (spectrum, scratch) =
            (gpu.scratch(convolution.spectrum())?, gpu.scratch(convolution.scratch())?);
        gpu.run(|rec| {
            convolution.record_spectrum(rec, self.kernel.slice(), spectrum.slice(), scratch.slice())
        })?;
        let (input, output) = (self.source.slice(), self.output.slice());
        Built::new(gpu, convolution.cost(batch), convolution.scratch(), move |rec, scratch| {
            let _alive = &tables;
            convolution.record(rec, input, spectrum.slice(), output, Len::Host(batch), scratch)
        })
    }

    /// A few hundred results of the last item, against the definition.
    fn verify(&self, gpu: &Gpu) -> Result<()> {
        let (strides, points) = dense(&self.shape);
        let read = |buffer: &Buffer<f32>, first: u64| -> Result<Vec<Complex64>> {
            let reals = gpu.read(buffer.slice().slice(first..)?)?;
            Ok(reals.into_iter().map(|real| f64::from(real).into()).collect())
        };
        let last = (self.batch - 1) * points;
        let (input, kernel) = (read(&self.source, last)?, read(&self.kernel, 0)?);
        ensure!(input.iter().any(|point| point.re != 0.0), "the input was lost");
        let output = read(&self.output, last)?;
        let result = |index: u64| {
            let in_full = |axis: usize| {
                index / strides[axis] % self.shape[axis] + (self.kernel_shape[axis] - 1) / 2
            };
            let at = Vec::from_iter((0..self.shape.len()).map(in_full));
            (
                output[index as usize],
                convolution_at(&input, &self.shape, &kernel, &self.kernel_shape, &at),
            )
        };
        let sample = (0..points).step_by((points / 300) as usize | 1);
        let (got, expected): (Vec<_>, Vec<_>) = sample.map(result).unzip();
        let error = relative_error(&got, &expected);
        ensure!(error <= 1e-6, "the relative error is {error:.2e}");
        Ok(gpu.run(|job| job.copy(self.source.slice(), self.output.slice()))?)
    }
}
