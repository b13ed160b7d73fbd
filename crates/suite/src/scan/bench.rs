//! Benchmarks and tuning of the scans.

use std::time::{Duration, Instant};

use anyhow::Result;
use vkprim::{Buffer, Device, Gpu, Job, Len, ProfileEntry};

use super::Op;
use super::numbers::{Twin, summable};
use crate::bench::{Benchmark, Built, PeerJob, Search, Workload, largest_log2};
use crate::same;

/// The log2 of the length of the headline benchmarks. A software driver gets fewer elements.
pub fn headline_log2(device: &Device, element_bytes: u64) -> u32 {
    largest_log2(device, if device.info().software { 20 } else { 26 }, element_bytes)
}

pub fn benchmarks(device: &Device) -> Vec<Benchmark> {
    let log2 = headline_log2(device, 8);
    vec![
        benchmark::<u32>("u32", log2 - 5, false),
        benchmark::<u32>("u32", log2, false),
        benchmark::<u32>("u32_in_place", log2, true),
        benchmark::<f32>("f32", log2, false),
        benchmark::<u64>("u64", log2 - 1, false),
    ]
}

pub fn searches(device: &Device) -> Vec<Search> {
    let log2 = headline_log2(device, 8);
    let search = |class, benchmark| {
        Search::new(ProfileEntry::new(class), benchmark)
            .over("workgroup", &[128, 256, 512])
            .over("rows", &[4, 6, 8, 12])
            .over("poll", &[32, 64, 128])
    };
    vec![
        search("scan.32", benchmark::<u32>("u32", log2, false)),
        search("scan.64", benchmark::<u64>("u64", log2 - 1, false)),
    ]
}

fn benchmark<T: Twin>(series: &str, log2: u32, in_place: bool) -> Benchmark {
    Benchmark::new(format!("scan/{series}"), format!("2^{log2}"), move |gpu| {
        let input = summable::<T>(1 << log2, 1);
        let (source, target) = (gpu.upload(&input)?, gpu.upload(&input)?);
        Ok(Sums { expected: Op::Sum.twin(&input, true), input, source, target, in_place })
    })
}

struct Sums<T> {
    input: Vec<T>,
    expected: Vec<T>,
    source: Buffer<T>,
    target: Buffer<T>,
    in_place: bool,
}

impl<T: Twin> Workload for Sums<T> {
    fn items(&self) -> u64 {
        self.input.len() as u64
    }

    fn build(&self, gpu: &Gpu) -> Result<Built> {
        let (len, in_place) = (self.items(), self.in_place);
        let scan = Op::Sum.builder::<T>(true).max_len(len).build(gpu.device())?;
        let (source, target) = (self.source.slice(), self.target.slice());
        let scratch = gpu.scratch(scan.scratch())?;
        Ok(Built {
            cost: if in_place { scan.cost_in_place(len) } else { scan.cost(len) },
            scratch_bytes: scan.scratch().size,
            record: Box::new(move |rec| match in_place {
                true => scan.record_in_place(rec, target, Len::Host(len), scratch.slice()),
                false => scan.record(rec, source, target, Len::Host(len), scratch.slice()),
            }),
        })
    }

    fn restore(&self, job: &mut Job) -> vkprim::Result<()> {
        if self.in_place { job.copy(self.source.slice(), self.target.slice()) } else { Ok(()) }
    }

    fn verify(&self, gpu: &Gpu) -> Result<()> {
        same("the sums", &gpu.read(self.target.slice())?, &self.expected)?;
        Ok(gpu.run(|job| job.copy(self.source.slice(), self.target.slice()))?)
    }

    fn peers(&self) -> Vec<PeerJob> {
        if T::FLOAT || size_of::<T>() != 4 || self.in_place {
            return Vec::new();
        }
        let files = vec![("input", bytemuck::cast_slice(&self.input).to_vec())];
        vec![PeerJob { peer: "CUB", program: "cub_scan", job: "scan".into(), files }]
    }

    fn cpu(&self) -> Option<Duration> {
        let start = Instant::now();
        std::hint::black_box(Op::Sum.twin(&self.input, true));
        Some(start.elapsed())
    }
}
