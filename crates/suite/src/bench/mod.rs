//! Timing operations on the GPU, beside the device's own limits and other libraries.

pub mod bandwidth;
mod clock;
pub mod custom;
mod exact;
mod in_turn;
mod peers;
mod reference;
mod report;
mod row;
mod search;
mod stopwatch;
mod timed;
mod tune;

use std::time::Duration;

use anyhow::Result;
pub use clock::Clock;
pub use exact::{Exact, timed};
pub use in_turn::InTurn;
pub use peers::{PeerJob, Peers};
pub use report::{Failure, Report};
pub use row::{PeerResult, Prepared, Row};
pub use search::Search;
pub use stopwatch::{Runs, Stopwatch, Timing};
pub use timed::Timed;
pub use tune::{Outcome, share, tune};
use vkprim::{Bytes, Cost, Device, Gpu, Job, Recorder, Scratch, testing};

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

    pub fn without_scratch(
        cost: Cost,
        record: impl Fn(&mut Recorder) -> vkprim::Result<()> + Send + 'static,
    ) -> Self {
        Self { cost, scratch_bytes: 0, record: Box::new(record) }
    }
}

pub fn cost_of_all(parts: impl IntoIterator<Item = Cost>) -> Cost {
    let mut cost = Cost::default();
    for part in parts {
        cost.dispatches += part.dispatches;
        cost.data_bytes += part.data_bytes;
        cost.status_bytes += part.status_bytes;
    }
    cost
}

type Prepare = dyn Fn(&Gpu) -> Result<Box<dyn Workload>> + Send + Sync;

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
        prepare: impl Fn(&Gpu) -> Result<W> + Send + Sync + 'static,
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

/// The device to choose sizes for, if no input may pass `max_mib`: they follow from its bindings.
pub fn with_inputs_cut(gpu: &Gpu, max_mib: Option<u32>) -> Result<Device> {
    let most = max_mib.map_or(u64::MAX, |mib| u64::from(mib) << 20);
    let cut = testing::with_limits(gpu, |limits| {
        limits.max_binding_bytes = limits.max_binding_bytes.min(most);
    })?;
    Ok(cut.device().clone())
}

/// Whether `name` has one of the comma-separated parts of `filter` in it. A part that ends in `$`
/// must end the name.
pub fn matches(name: &str, filter: &str) -> bool {
    filter.split(',').any(|part| format!("{name}$").contains(part))
}

/// The operation that a case, a benchmark or a catalog entry belongs to: its name's first part.
pub fn operation(name: &str) -> &str {
    name.split('/').next().unwrap_or(name)
}

/// The first item of each group, then the second of each, and so on. A run that is cut short has
/// then been to every group.
pub fn in_turns<T, K: PartialEq>(items: Vec<T>, group: impl Fn(&T) -> K) -> Vec<T> {
    let groups: Vec<K> = items.iter().map(group).collect();
    let turn = |index: usize| groups[..index].iter().filter(|&key| *key == groups[index]).count();
    let mut numbered: Vec<_> = items.into_iter().enumerate().collect();
    numbered.sort_by_cached_key(|(index, _)| turn(*index));
    numbered.into_iter().map(|(_, item)| item).collect()
}
