//! Timing operations on the GPU, beside the device's own limits and other libraries.

pub mod bandwidth;
pub mod custom;
mod exact;
mod measure;
mod peers;
mod report;
mod tune;

use std::time::Duration;

use anyhow::Result;
pub use exact::{Exact, timed};
pub use measure::{Timed, Timing};
pub use peers::{PeerJob, Peers};
pub use report::{PeerResult, Report, Row};
pub use tune::{Search, combinations, tune};
use vkprim::{Bytes, Cost, Device, Gpu, Job, Recorder, Scratch};

/// Inputs on the device, and how to run and check an operation on them.
pub trait Workload: Send + Sync {
    /// The keys, elements or points of one run.
    fn items(&self) -> u64;

    /// Builds the operation with the profile of `gpu`, a clone of the one that holds the inputs.
    fn build(&self, gpu: &Gpu) -> Result<Built>;

    /// Puts back inputs that a run overwrites. It is not timed.
    fn restore(&self, _job: &mut Job) -> vkprim::Result<()> {
        Ok(())
    }

    /// Checks the result of the last run, and spoils it so that the next check needs a new one.
    fn verify(&self, gpu: &Gpu) -> Result<()>;

    /// Whether the time of `build` is what counts, and not that of a run.
    fn times_build(&self) -> bool {
        false
    }

    /// The same work for other libraries.
    fn peers(&self) -> Vec<PeerJob> {
        Vec::new()
    }

    /// Does the same work on one CPU core, and gives the time.
    fn cpu(&self) -> Option<Duration> {
        None
    }
}

type Record = dyn Fn(&mut Recorder) -> vkprim::Result<()> + Send;

/// A built operation. `record` owns it and its scratch.
pub struct Built {
    pub cost: Cost,
    pub scratch_bytes: u64,
    pub record: Box<Record>,
}

impl Built {
    /// `record` is given scratch of the size that is `needed`.
    pub fn new(
        gpu: &Gpu,
        cost: Cost,
        needed: Scratch,
        record: impl Fn(&mut Recorder, Bytes) -> vkprim::Result<()> + Send + 'static,
    ) -> Result<Self> {
        let scratch = gpu.scratch(needed)?;
        let record = Box::new(move |rec: &mut Recorder| record(rec, scratch.slice()));
        Ok(Self { cost, scratch_bytes: needed.size, record })
    }
}

type Prepare = dyn Fn(&Gpu) -> Result<Box<dyn Workload>>;

/// A workload by name. Its inputs are made only when it runs.
pub struct Benchmark {
    /// Such as `sort/pairs/random`: benchmarks of one series differ only in size.
    pub series: String,
    /// Such as `2^20`.
    pub size: String,
    pub prepare: Box<Prepare>,
}

impl Benchmark {
    pub fn new<W: Workload + 'static>(
        series: impl Into<String>,
        size: impl Into<String>,
        prepare: impl Fn(&Gpu) -> Result<W> + 'static,
    ) -> Self {
        let prepare = Box::new(move |gpu: &Gpu| Ok(Box::new(prepare(gpu)?) as Box<dyn Workload>));
        Self { series: series.into(), size: size.into(), prepare }
    }

    pub fn name(&self) -> String {
        format!("{}/{}", self.series, self.size)
    }
}

/// `wanted`, or the log2 of the most elements of this size that one binding holds if that is less.
pub fn largest_log2(device: &Device, wanted: u32, element_bytes: u64) -> u32 {
    wanted.min((device.limits().max_binding_bytes / element_bytes).ilog2())
}

/// Whether `name` has one of the comma-separated parts of `filter` in it. A part that ends in `$`
/// must end the name.
pub fn matches(name: &str, filter: &str) -> bool {
    filter.split(',').any(|part| format!("{name}$").contains(part))
}
