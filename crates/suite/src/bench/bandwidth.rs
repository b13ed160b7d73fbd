//! The device's own copy and read bandwidth.

use anyhow::Result;
use vkprim::{Buffer, Cost, Device, Gpu, Grid, Kernel};

use super::{Benchmark, Built, Workload, largest_log2};
use crate::kernels::bandwidth;
use crate::same;

pub const COPY: &str = "bandwidth/copy";
pub const READ: &str = "bandwidth/read";
const FILL: u32 = 0x5555_5555;
/// One word in this many is not `FILL`, so that a kernel which only reads can be checked too.
const MARK_EVERY: usize = 1 << 16;

pub fn benchmarks(device: &Device) -> Vec<Benchmark> {
    let log2 = largest_log2(device, 26, 4);
    let benchmark = |(series, copy)| {
        Benchmark::new(series, format!("2^{log2}"), move |gpu| Bandwidth::new(gpu, 1 << log2, copy))
    };
    [(COPY, true), (READ, false)].map(benchmark).into()
}

struct Bandwidth {
    words: Vec<u32>,
    source: Buffer<u32>,
    target: Buffer<u32>,
    copy: bool,
}

impl Bandwidth {
    fn new(gpu: &Gpu, len: usize, copy: bool) -> Result<Self> {
        // Random words for the copy, since some GPUs compress uniform memory.
        let mut words = vec![FILL; len];
        let mut rng = fastrand::Rng::with_seed(1);
        words.iter_mut().step_by(if copy { 1 } else { MARK_EVERY }).for_each(|w| *w = rng.u32(..));
        Ok(Self { source: gpu.upload(&words)?, target: gpu.upload(&vec![FILL; len])?, words, copy })
    }
}

impl Workload for Bandwidth {
    fn items(&self) -> u64 {
        self.words.len() as u64
    }

    fn build(&self, gpu: &Gpu) -> Result<Built> {
        let device = gpu.device();
        let workgroup = device.limits().max_invocations.min(256);
        let spec =
            bandwidth::Spec { workgroup, rows: if self.copy { 2 } else { 4 }, copy: self.copy };
        // SAFETY: the kernel stays below `len`, which both buffers hold.
        let kernel = unsafe {
            Kernel::new(device, bandwidth::shader(device, bandwidth::Variant {}, spec)?)
        }?;
        let (source, target) = (self.source.slice().bytes(), self.target.slice().bytes());
        let args = bandwidth::Args { source, target, len: (self.items() / 4) as u32, fill: FILL };
        let grid = Grid::Linear(args.len.div_ceil(workgroup * spec.rows));
        let mut cost = Cost::default();
        (cost.dispatches, cost.data_bytes) = (1, source.len() * if self.copy { 2 } else { 1 });
        let record = Box::new(move |rec: &mut vkprim::Recorder| rec.dispatch(&kernel, &args, grid));
        Ok(Built { cost, scratch_bytes: 0, record })
    }

    fn verify(&self, gpu: &Gpu) -> Result<()> {
        same("the copy", &gpu.read(self.target.slice())?, &self.words)?;
        Ok(gpu.write(self.target.slice(), &vec![FILL; self.words.len()])?)
    }
}
