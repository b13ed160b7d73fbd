//! Benchmarks and tuning of select and gather.

use std::time::Duration;

use anyhow::Result;
use vkprim::{Buffer, Device, Gather, Gpu, Len, ProfileEntry, Select};

use super::{flags, twin};
use crate::bench::{Benchmark, Built, Search, Workload, timed};
use crate::same;
use crate::scan::bench::headline_log2;
use crate::scan::numbers::random_bits;

pub fn benchmarks(device: &Device) -> Vec<Benchmark> {
    let log2 = headline_log2(device, 4);
    vec![
        half_kept::<u32>("u32", log2),
        half_kept::<[u32; 8]>("32_bytes", log2 - 3),
        shuffled(log2 - 3),
    ]
}

pub fn searches(device: &Device) -> Vec<Search> {
    let benchmark = half_kept::<u32>("u32", headline_log2(device, 4));
    vec![
        Search::new(ProfileEntry::new("select"), benchmark)
            .over("workgroup", &[128, 256, 512])
            .over("rows", &[8, 16, 24])
            .over("poll", &[32, 128]),
    ]
}

fn half_kept<T: bytemuck::Pod + std::fmt::Debug + Send + Sync>(name: &str, log2: u32) -> Benchmark {
    Benchmark::new(format!("select/half_of_{name}"), format!("2^{log2}"), move |gpu| {
        let (input, flags) = (random_bits::<T>(1 << log2, 1), flags(1 << log2, 50));
        Moved::new(gpu, &input, &flags, timed(|| twin(&input, &flags)), true)
    })
}

fn shuffled(log2: u32) -> Benchmark {
    Benchmark::new("select/gather_32_bytes", format!("2^{log2}"), move |gpu| {
        let input = random_bits::<[u32; 8]>(1 << log2, 1);
        let mut order = Vec::from_iter(0..1u32 << log2);
        fastrand::Rng::with_seed(2).shuffle(&mut order);
        let expected = timed(|| order.iter().map(|&index| input[index as usize]).collect());
        Moved::new(gpu, &input, &order, expected, false)
    })
}

struct Moved<T> {
    source: Buffer<T>,
    /// The flags of a select, or the indices of a gather.
    control: Buffer<u32>,
    target: Buffer<T>,
    count: Option<Buffer<u32>>,
    expected: Vec<T>,
    cpu: Duration,
}

impl<T: bytemuck::Pod> Moved<T> {
    fn new(
        gpu: &Gpu,
        input: &[T],
        control: &[u32],
        (expected, cpu): (Vec<T>, Duration),
        select: bool,
    ) -> Result<Self> {
        Ok(Self {
            source: gpu.upload(input)?,
            control: gpu.upload(control)?,
            target: gpu.buffer(input.len() as u64)?,
            count: select.then(|| gpu.buffer(1)).transpose()?,
            expected,
            cpu,
        })
    }
}

impl<T: bytemuck::Pod + std::fmt::Debug + Send + Sync> Workload for Moved<T> {
    fn items(&self) -> u64 {
        self.source.slice().len()
    }

    fn build(&self, gpu: &Gpu) -> Result<Built> {
        let (input, control, output) =
            (self.source.slice(), self.control.slice(), self.target.slice());
        let len = Len::Host(input.len());
        let Some(count) = self.count.as_ref().map(Buffer::slice) else {
            let gather = Gather::values::<T>().max_len(input.len()).build(gpu.device())?;
            return Ok(Built::without_scratch(gather.cost(input.len()), move |rec| {
                gather.record(rec, input, control, output, len)
            }));
        };
        let select = Select::values::<T>().max_len(input.len()).build(gpu.device())?;
        let cost = select.cost(input.len(), self.expected.len() as u64);
        Built::new(gpu, cost, select.scratch(), move |rec, scratch| {
            select.record(rec, input, control, output, count, len, scratch)
        })
    }

    fn cpu(&self) -> Option<Duration> {
        Some(self.cpu)
    }

    fn verify(&self, gpu: &Gpu) -> Result<()> {
        let kept = self.expected.len();
        if let Some(count) = &self.count {
            same("the count", &gpu.read(count.slice())?, &[kept as u32])?;
        }
        same("the output", &gpu.read(self.target.slice().slice(..kept as u64)?)?, &self.expected)?;
        Ok(gpu.run(|job| job.copy(self.source.slice(), self.target.slice()))?)
    }
}
