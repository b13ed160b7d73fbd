//! Benchmarks and tuning of bincount.

use std::time::{Duration, Instant};

use anyhow::Result;
use vkprim::Summation::{InputOrder, OrderFree};
use vkprim::{Buffer, Device, Gpu, Len, ProfileEntry, Summation};

use super::trial::Trial;
use super::{bench_histograms, twin};
use crate::bench::{Benchmark, Built, PeerJob, Search, Workload};
use crate::same;
use crate::scan::bench::headline_log2;

const BINS_LOG2: [u32; 4] = [8, 12, 16, 20];

pub fn benchmarks(device: &Device) -> Vec<Benchmark> {
    let log2 = headline_log2(device, 4);
    let mut all = Vec::new();
    for sums in [None, Some(OrderFree), Some(InputOrder)] {
        all.extend(BINS_LOG2.map(|bins| benchmark(sums, log2, bins, false)));
    }
    for sums in [None, Some(OrderFree)] {
        all.extend([8, 20].map(|bins| benchmark(sums, log2, bins, true)));
    }
    // One invocation adds all of these, so there are fewer of them.
    all.push(benchmark(Some(InputOrder), log2.min(20), 8, true));
    all.extend(bench_histograms::benchmarks(log2));
    all.push(super::bench_wide::benchmark(device));
    all
}

pub fn searches(device: &Device) -> Vec<Search> {
    let log2 = headline_log2(device, 4);
    let cached = |entry, benchmark| {
        Search::new(entry, benchmark).over("workgroup", &[256, 512, 1024]).over("rows", &[1, 2, 4])
    };
    let private = |entry, benchmark| cached(entry, benchmark).over("groups", &[512, 2048]);
    let steps = [("count", None), ("exponent", Some(OrderFree)), ("fixed", Some(OrderFree))];
    let mut all = Vec::new();
    for (step, sums) in steps {
        let class = ProfileEntry::new(&format!("bincount.atomic.{step}"));
        all.push(private(class.clone().up_to(1024), benchmark(sums, log2, 8, false)));
        all.push(private(class.up_to(4096), benchmark(sums, log2, 12, false)));
    }
    all.push(cached(ProfileEntry::new("bincount.atomic.count"), benchmark(None, log2, 20, false)));
    let many_bins = benchmark(Some(OrderFree), log2, log2.saturating_sub(6), false);
    all.push(
        cached(ProfileEntry::new("bincount.partition"), many_bins)
            .over("bucket_bins", &[1024, 4096])
            .over("pieces", &[256, 1024, 2048])
            .over("groups", &[512, 2048])
            .over("enabled", &[0]),
    );
    let integers = ProfileEntry::new("bincount.atomic.integer").up_to(1024);
    all.push(private(integers, bench_histograms::integer_weights(log2)));
    // Runs of about a thousand weights, where either way of adding them could win.
    let runs = benchmark(Some(InputOrder), log2, log2.saturating_sub(10), false);
    all.push(
        Search::new(ProfileEntry::new("bincount.ordered"), runs)
            .over("short_run", &[256, 1024, 4096]),
    );
    all
}

fn benchmark(sums: Option<Summation>, log2: u32, bins_log2: u32, all_equal: bool) -> Benchmark {
    let kind = match sums {
        None => "counts",
        Some(OrderFree) => "order_free",
        Some(_) => "input_order",
    };
    let spread = if all_equal { "equal" } else { "uniform" };
    let size = format!("2^{log2}_in_2^{bins_log2}");
    Benchmark::new(format!("bincount/{kind}/{spread}"), size, move |gpu| {
        let (bins, mut rng) = (1usize << bins_log2, fastrand::Rng::with_seed(1));
        let values = (0..1 << log2).map(|_| if all_equal { 7 } else { rng.u32(..bins as u32) });
        let values: Vec<u32> = values.collect();
        // Counts are sums of ones, and floats travel as their bits.
        let weights: Vec<u32> =
            values.iter().map(|_| sums.map_or(1, |_| rng.f32().to_bits())).collect();
        let (trial, mut expected) =
            (Trial::new(bins).summation(sums.unwrap_or_default()), vec![0; bins]);
        let start = Instant::now();
        match sums {
            None => twin::add(&mut expected, &values, &weights, InputOrder),
            Some(summation) => {
                let floats: &mut [f32] = bytemuck::cast_slice_mut(&mut expected);
                twin::add(floats, &values, bytemuck::cast_slice(&weights), summation)
            }
        };
        Ok(Binning {
            cpu: (sums != Some(OrderFree)).then(|| start.elapsed()),
            device_values: gpu.upload(&values)?,
            device_weights: sums.map(|_| gpu.upload(bytemuck::cast_slice(&weights))).transpose()?,
            output: gpu.buffer(bins as u64)?,
            has_peers: !all_equal,
            trial,
            values,
            weights,
            expected,
        })
    })
}

struct Binning {
    trial: Trial,
    values: Vec<u32>,
    weights: Vec<u32>,
    expected: Vec<u32>,
    device_values: Buffer<u32>,
    device_weights: Option<Buffer<f32>>,
    output: Buffer<u32>,
    has_peers: bool,
    cpu: Option<Duration>,
}

impl Workload for Binning {
    fn items(&self) -> u64 {
        self.values.len() as u64
    }

    fn build(&self, gpu: &Gpu) -> Result<Built> {
        let (values, output) = (self.device_values.slice(), self.output.slice());
        let (builder, len) = (self.trial.builder(self.values.len()), Len::Host(values.len()));
        let Some(weights) = self.device_weights.as_ref().map(Buffer::slice) else {
            let bincount = builder.build(gpu.device())?;
            return Built::new(
                gpu,
                bincount.cost(values.len()),
                bincount.scratch(),
                move |rec, scratch| bincount.record(rec, values, output, None, len, scratch),
            );
        };
        let bincount = builder.weights::<f32>().build(gpu.device())?;
        Built::new(gpu, bincount.cost(values.len()), bincount.scratch(), move |rec, scratch| {
            bincount.record_weighted(rec, values, weights, output.cast(), None, len, scratch)
        })
    }

    fn verify(&self, gpu: &Gpu) -> Result<()> {
        same("the bins", &gpu.read(self.output.slice())?, &self.expected)?;
        Ok(gpu.write(self.output.slice(), &vec![9; self.expected.len()])?)
    }

    fn peers(&self) -> Vec<PeerJob> {
        let bins = self.trial.bins;
        let input = || ("input", bytemuck::cast_slice(&self.values).to_vec());
        let torch = |peer, deterministic| PeerJob {
            peer,
            program: "pytorch",
            job: format!("bincount bins={bins} deterministic={deterministic}"),
            files: vec![input(), ("weights", bytemuck::cast_slice(&self.weights).to_vec())],
        };
        match (&self.device_weights, self.trial.summation) {
            _ if !self.has_peers => Vec::new(),
            (None, _) => {
                let job = format!("histogram bins={bins}");
                vec![PeerJob { peer: "CUB", program: "cub_histogram", job, files: vec![input()] }]
            }
            (_, OrderFree) => vec![torch("PyTorch atomic", 0), torch("PyTorch deterministic", 1)],
            _ => vec![torch("PyTorch deterministic", 1)],
        }
    }

    fn cpu(&self) -> Option<Duration> {
        self.cpu
    }
}
