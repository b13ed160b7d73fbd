//! Batches of 2^25 points, out of place.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use bytemuck::Pod;
use fastrand::Rng;
use vkprim::fft::{self, Fft, FftBuilder};
use vkprim::{Buffer, Device, Features, Gpu, Len, ProfileEntry};

use super::placement::Float;
use super::problem::{Kind, Problem};
use super::{bench_convolution, bench_stft};
use crate::bench::{Benchmark, Built, PeerJob, Search, Workload, largest_log2};

const SMOOTH: [u64; 15] = [
    64,
    128,
    256,
    512,
    1000,
    1024,
    1080,
    1920,
    2048,
    4096,
    8192,
    1 << 14,
    1 << 16,
    1 << 18,
    1 << 20,
];
const GRIDS: [&[u64]; 5] =
    [&[256, 256], &[1024, 1024], &[1080, 1920], &[64, 64, 64], &[256, 256, 256]];
const PRIMES: [u64; 9] = [17, 61, 127, 509, 1009, 4093, 16_381, 65_537, 1_000_003];
const REAL: [&[u64]; 4] = [&[1024], &[1125], &[1 << 20], &[1080, 1920]];
const DCT: [&[u64]; 4] = [&[256], &[1000], &[4096], &[1024, 1024]];

/// The series that times making a plan and filling its tables.
pub const PLAN: &str = "fft/plan";

pub fn benchmarks(device: &Device) -> Vec<Benchmark> {
    let mut all = Vec::new();
    all.extend(SMOOTH.map(|len| benchmark::<f32>(device, "fft/smooth", Kind::Forward, &[len])));
    all.extend(GRIDS.map(|shape| benchmark::<f32>(device, "fft/grid", Kind::Forward, shape)));
    all.extend(PRIMES.map(|len| benchmark::<f32>(device, "fft/prime", Kind::Forward, &[len])));
    all.extend(REAL.map(|shape| benchmark::<f32>(device, "fft/real", Kind::RealToComplex, shape)));
    all.extend(
        REAL.map(|shape| benchmark::<f32>(device, "fft/real_inverse", Kind::ComplexToReal, shape)),
    );
    if device.features().contains(Features::FLOAT64) {
        all.extend(
            [1024, 1 << 16].map(|len| benchmark::<f64>(device, "fft/f64", Kind::Forward, &[len])),
        );
    }
    for (series, kind) in
        [("fft/dct", Kind::RealToReal), ("fft/dct_inverse", Kind::RealToRealInverse)]
    {
        all.extend(DCT.map(|shape| benchmark::<f32>(device, series, kind, shape)));
    }
    all.push(bench_convolution::bloom(points::<f32>(device)));
    all.extend(bench_convolution::filters(device).map(Some));
    all.push(bench_stft::benchmark(points::<f32>(device)));
    all.extend(
        SMOOTH
            .into_iter()
            .chain(PRIMES)
            .map(|len| benchmark::<f32>(device, PLAN, Kind::Forward, &[len])),
    );
    all.into_iter().flatten().collect()
}

/// Lines that stay on the chip, and lines that are split, are shaped by different parameters.
pub fn searches(device: &Device) -> Vec<Search> {
    let shapes = |entry, benchmark: Option<Benchmark>| {
        let search = Search::new(entry, benchmark?).over("points", &[8, 32]);
        Some(search.over("max_radix", &[8, 32]).over("invocations", &[64, 256]))
    };
    let on_chip = |search: Search| search.over("whole_bytes", &[0]).over("twiddle_step", &[1, 4]);
    let split =
        |search: Search| search.over("run_bytes", &[64, 256]).over("wide_tile", &[2048, 8192]);
    let single = |len| benchmark::<f32>(device, "fft/smooth", Kind::Forward, &[len]);
    let double = benchmark::<f64>(device, "fft/f64", Kind::Forward, &[1024]);
    let double = double.filter(|_| device.features().contains(Features::FLOAT64));
    let all = [
        shapes(ProfileEntry::new("fft.f32").up_to(8192), single(1024)).map(on_chip),
        shapes(ProfileEntry::new("fft.f32"), single(1 << 18)).map(split),
        shapes(ProfileEntry::new("fft.f64").up_to(4096), double).map(on_chip),
    ];
    all.into_iter().flatten().collect()
}

/// The points of a batch. Bluestein's scratch holds nearly three complex numbers for each.
fn points<T>(device: &Device) -> u64 {
    let wanted = if device.info().software { 20 } else { 25 };
    1 << largest_log2(device, wanted, 6 * size_of::<T>() as u64)
}

/// None if the device is too small for one item.
fn benchmark<T: Float>(
    device: &Device,
    series: &str,
    kind: Kind,
    shape: &[u64],
) -> Option<Benchmark> {
    let batch = points::<T>(device) / shape.iter().product::<u64>();
    let only_plan = series == PLAN;
    let problem = match kind.real_sides() {
        [true, true] => Problem { kind, ..Problem::all_trig(fft::Kind::Dct2, shape) },
        _ => Problem::new(kind, shape),
    };
    let problem = problem.batch(if only_plan { 1 } else { batch });
    let prepare = move |gpu: &Gpu| Transforms::<T>::new(gpu, problem.clone(), only_plan);
    (batch > 0).then(|| Benchmark::new(series, label(shape), prepare))
}

fn label(shape: &[u64]) -> String {
    shape.iter().map(u64::to_string).collect::<Vec<_>>().join("x")
}

struct Transforms<T> {
    problem: Problem,
    only_plan: bool,
    /// The reals of one item of the input, and of the output.
    item: [u64; 2],
    input: Buffer<T>,
    output: Buffer<T>,
}

impl<T: Float> Transforms<T> {
    fn new(gpu: &Gpu, problem: Problem, only_plan: bool) -> Result<Self> {
        let (signal, spectrum): (u64, u64) =
            (problem.shape.iter().product(), problem.spectrum_shape().iter().product());
        let item = problem.kind.real_sides().map(|real| if real { signal } else { 2 * spectrum });
        let input = gpu.upload(&random::<T>(item[0] * problem.batch))?;
        Ok(Self { item, input, output: gpu.buffer(item[1] * problem.batch)?, problem, only_plan })
    }

    fn built<I: Pod, O: Pod>(&self, gpu: &Gpu, builder: FftBuilder<I, O>) -> Result<Built> {
        let (fft, tables) = gpu.initialize(&self.problem.describe(builder).build(gpu.device())?)?;
        let (input, output, batch) =
            (self.input.slice().cast(), self.output.slice().cast(), self.problem.batch);
        Built::new(gpu, fft.cost(batch), fft.scratch(), move |rec, scratch| {
            let _alive = &tables;
            fft.record(rec, input, output, Len::Host(batch), scratch)
        })
    }
}

pub fn random<T: Float>(len: u64) -> Vec<T> {
    let mut rng = Rng::with_seed(0);
    (0..len).map(|_| T::nearest(2.0 * rng.f64() - 1.0)).collect()
}

impl<T: Float> Workload for Transforms<T> {
    fn items(&self) -> u64 {
        self.problem.batch * self.problem.shape.iter().product::<u64>()
    }

    fn build(&self, gpu: &Gpu) -> Result<Built> {
        let shape = &self.problem.shape;
        let dct = || Fft::real_to_real::<T>(shape, fft::Kind::Dct2);
        match self.problem.kind {
            Kind::RealToReal => self.built(gpu, dct()),
            Kind::RealToRealInverse => self.built(gpu, dct().inverse()),
            Kind::Forward => self.built(gpu, Fft::complex::<T>(shape)),
            Kind::Inverse => self.built(gpu, Fft::complex::<T>(shape).inverse()),
            Kind::RealToComplex => self.built(gpu, Fft::real_to_complex::<T>(shape)),
            Kind::ComplexToReal => self.built(gpu, Fft::complex_to_real::<T>(shape)),
        }
    }

    /// The first and the last 2^16 points or so, in whole items.
    fn verify(&self, gpu: &Gpu) -> Result<()> {
        let batch = self.problem.batch;
        let items = ((1 << 17) / self.item[0]).clamp(1, batch);
        let [from, to] = self.problem.clone().batch(items).placements();
        for first in std::iter::once(batch - items).chain((2 * items <= batch).then_some(0)) {
            let part = |buffer: &Buffer<T>, item: u64| {
                buffer.slice().slice(first * item..(first + items) * item)
            };
            let (input, output) =
                (part(&self.input, self.item[0])?, part(&self.output, self.item[1])?);
            let signal = gpu.read(input)?;
            // A device that runs nothing, not even copies, gives zeros, which transform to zeros.
            ensure!(
                bytemuck::cast_slice::<T, u8>(&signal).iter().any(|&byte| byte != 0),
                "the input was lost"
            );
            self.problem.compare::<T>(&to.gather(&gpu.read(output)?), &from.gather(&signal))?;
            gpu.write(output, &vec![T::nearest(f64::NAN); to.len()])?;
        }
        Ok(())
    }

    fn times_build(&self) -> bool {
        self.only_plan
    }

    fn peers(&self) -> Vec<PeerJob> {
        let (operation, peers) = match (self.problem.kind, size_of::<T>()) {
            (Kind::Forward, 4) if self.only_plan => ("fft_plan", 1),
            (Kind::Forward, 4) => ("fft", 2),
            (Kind::RealToReal, 4) => ("dct", 1),
            _ => return Vec::new(),
        };
        let input: Vec<u8> = bytemuck::cast_slice(&random::<T>(self.input.slice().len())).to_vec();
        let job = |(peer, program)| PeerJob {
            peer,
            program,
            job: format!("{operation} shape={}", label(&self.problem.shape)),
            files: vec![("input", input.clone())],
        };
        [("VkFFT", "vkfft"), ("cuFFT", "cufft")].into_iter().take(peers).map(job).collect()
    }

    fn cpu(&self) -> Option<Duration> {
        let (Kind::Forward, &[len], 4, false) =
            (self.problem.kind, &self.problem.shape[..], size_of::<T>(), self.only_plan)
        else {
            return None;
        };
        let fft = rustfft::FftPlanner::<f32>::new().plan_fft_forward(len as usize);
        // Items are independent, so a few of them tell the time of all.
        let (batch, timed) = (self.problem.batch, ((1 << 21) / len).clamp(1, self.problem.batch));
        let reals = random::<f32>(2 * len * timed);
        let mut points: Vec<_> = reals
            .chunks(2)
            .map(|point| rustfft::num_complex::Complex::new(point[0], point[1]))
            .collect();
        let start = Instant::now();
        fft.process(&mut points);
        Some(start.elapsed().mul_f64(batch as f64 / timed as f64))
    }
}
