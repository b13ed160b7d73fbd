//! A workload that leaves its inputs alone, and whose result is known bit for bit.

use std::time::{Duration, Instant};

use anyhow::Result;
use bytemuck::Pod;
use vkprim::{Buffer, Gpu, Slice};

use super::{Built, PeerJob, Workload};
use crate::same;

type Build = dyn Fn(&Gpu, Slice<u32>) -> Result<Built> + Send + Sync;

pub struct Exact {
    items: u64,
    expected: Vec<u32>,
    cpu: Duration,
    output: Buffer<u32>,
    build: Box<Build>,
    peers: Box<dyn Fn() -> Vec<PeerJob> + Send + Sync>,
}

impl Exact {
    /// `twin` is timed as the CPU's baseline. `build` owns the inputs, and is given the output.
    pub fn new<R: Pod>(
        gpu: &Gpu,
        items: usize,
        twin: impl FnOnce() -> Vec<R>,
        build: impl Fn(&Gpu, Slice<u32>) -> Result<Built> + Send + Sync + 'static,
    ) -> Result<Self> {
        let (expected, cpu) = timed(twin);
        let expected: Vec<u32> = bytemuck::pod_collect_to_vec(&expected);
        let output = gpu.buffer(expected.len() as u64)?;
        Ok(Self {
            items: items as u64,
            expected,
            cpu,
            output,
            build: Box::new(build),
            peers: Box::new(Vec::new),
        })
    }

    /// With the same work for other libraries.
    #[must_use]
    pub fn beside(self, peers: impl Fn() -> Vec<PeerJob> + Send + Sync + 'static) -> Self {
        Self { peers: Box::new(peers), ..self }
    }
}

impl Workload for Exact {
    fn items(&self) -> u64 {
        self.items
    }

    fn build(&self, gpu: &Gpu) -> Result<Built> {
        (self.build)(gpu, self.output.slice())
    }

    fn verify(&self, gpu: &Gpu) -> Result<()> {
        same("the result", &gpu.read(self.output.slice())?, &self.expected)?;
        let spoilt: Vec<u32> = self.expected.iter().map(|word| !word).collect();
        Ok(gpu.write(self.output.slice(), &spoilt)?)
    }

    fn peers(&self) -> Vec<PeerJob> {
        (self.peers)()
    }

    fn cpu(&self) -> Option<Duration> {
        Some(self.cpu)
    }
}

/// The result of `work`, and the time that it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}
