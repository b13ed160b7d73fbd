//! What a driver's compiler makes of each kernel. Nothing is submitted, so a driver that runs
//! without its GPU will do.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use rayon::prelude::*;
use serde::Serialize;
use vkprim::testing::{self, KernelView};
use vkprim::{Error, Gpu};

use super::Entry;
use crate::probe;

/// Operations choose other kernels for short inputs than for long ones.
const LENGTHS: [u64; 2] = [2048, 1 << 24];

// Each driver names its own statistics. These are the names, in lower case, that Mesa's use.
const REGISTERS: [&str; 4] = ["number of gprs", "vgprs", "gprs", "registers used"];
const INSTRUCTIONS: [&str; 2] = ["instruction count", "instructions"];
/// Bytes of private memory, or the instructions that spill to it.
const PRIVATE_MEMORY: [&str; 8] = [
    "slm size",
    "spills to memory",
    "scratch size",
    "spilled vgprs",
    "scratch",
    "spills",
    "stp count",
    "ldp count",
];

/// The kernels of some operations. `docs/internals/checks.md` describes the JSON.
#[derive(Clone, Debug, Serialize)]
pub struct Compiled {
    format: &'static str,
    version: u32,
    pub device: String,
    pub driver: String,
    /// Each once, under the first operation that uses it.
    pub kernels: Vec<Kernel>,
    /// The operations for which the device lacks a type, and why.
    pub left_out: BTreeMap<String, String>,
    /// The operations that should have built and did not, and why.
    pub failures: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Kernel {
    pub operation: String,
    /// The elements or points that the operation was built for.
    pub len: u64,
    pub name: &'static str,
    /// Its specialization constants, by id.
    pub constants: BTreeMap<u32, u32>,
    pub spirv_bytes: usize,
    pub invocations: Option<u32>,
    pub shared_bytes: Option<u32>,
    pub compile_ms: f64,
    /// All that the driver tells, under its own names.
    pub statistics: BTreeMap<String, f64>,
    /// Of the code and the constants.
    #[serde(skip)]
    hash: u64,
}

/// Builds `entries` on all cores. For statistics, open `gpu` with `testing::with_statistics`.
pub fn compile(gpu: &Gpu, entries: &[Entry]) -> Compiled {
    let mut all = Compiled::new(gpu);
    let built: Vec<_> = entries.par_iter().map(|entry| kernels_of(gpu, entry)).collect();
    for (entry, kernels) in entries.iter().zip(built) {
        all.add(entry, kernels);
    }
    all
}

/// The kernels of `entry`, built for a short and for a long input.
pub fn kernels_of(gpu: &Gpu, entry: &Entry) -> vkprim::Result<Vec<Kernel>> {
    let (sender, seen) = mpsc::channel();
    let limits = *gpu.device().limits();
    let observe = move |view: &KernelView, time: Duration, statistics: Vec<(String, f64)>| {
        let (footprint, mut hasher) =
            (probe::check_limits(view, &limits).ok(), DefaultHasher::new());
        (view.spirv, view.constants).hash(&mut hasher);
        // The receiver outlives every build.
        let _ = sender.send(Kernel {
            operation: String::new(),
            len: 0,
            name: view.name,
            constants: view.constants.iter().copied().collect(),
            spirv_bytes: size_of_val(view.spirv),
            invocations: footprint.map(|footprint| footprint.invocations),
            shared_bytes: footprint.map(|footprint| footprint.shared_bytes),
            compile_ms: time.as_secs_f64() * 1e3,
            statistics: statistics.into_iter().collect(),
            hash: hasher.finish(),
        });
    };
    let gpu = testing::with_hooks(gpu, |hooks| hooks.observer = Some(Arc::new(observe)));
    let mut kernels = Vec::new();
    for wanted in LENGTHS {
        let len = entry.build_at_most(gpu.device(), wanted)?;
        let named = |kernel| Kernel { operation: entry.name.clone(), len, ..kernel };
        kernels.extend(seen.try_iter().map(named));
    }
    Ok(kernels)
}

impl Compiled {
    pub fn new(gpu: &Gpu) -> Self {
        let info = gpu.device().info();
        Self {
            format: "vkprim-kernels",
            version: 1,
            device: info.name.clone(),
            driver: info.driver.clone(),
            kernels: Vec::new(),
            left_out: BTreeMap::new(),
            failures: BTreeMap::new(),
        }
    }

    /// Takes in what [`kernels_of`] gave for `entry`.
    pub fn add(&mut self, entry: &Entry, built: vkprim::Result<Vec<Kernel>>) {
        match built {
            Ok(kernels) => kernels.into_iter().for_each(|kernel| self.add_kernel(kernel)),
            Err(Error::Unsupported(why)) => drop(self.left_out.insert(entry.name.clone(), why)),
            Err(error) => drop(self.failures.insert(entry.name.clone(), error.to_string())),
        }
    }

    fn add_kernel(&mut self, new: Kernel) {
        match self.kernels.iter_mut().find(|kernel| kernel.hash == new.hash) {
            // Only the operation that got there first had to wait for the compiler.
            Some(known) => known.compile_ms = known.compile_ms.max(new.compile_ms),
            None => self.kernels.push(new),
        }
    }
}

impl Kernel {
    /// In the driver's own unit, which is not the same for all.
    pub fn registers(&self) -> Option<f64> {
        self.named(&REGISTERS).next().map(|statistic| statistic.1)
    }

    pub fn instructions(&self) -> Option<f64> {
        self.named(&INSTRUCTIONS).next().map(|statistic| statistic.1)
    }

    /// The statistics that tell of spills and of arrays in memory.
    pub fn private_memory(&self) -> impl Iterator<Item = (&str, f64)> {
        self.named(&PRIVATE_MEMORY)
    }

    /// Whether it spills or keeps an array in memory, if the driver tells in words that we know.
    pub fn uses_memory(&self) -> Option<bool> {
        self.private_memory().map(|statistic| statistic.1 > 0.0).max()
    }

    fn named(&self, names: &'static [&str]) -> impl Iterator<Item = (&str, f64)> {
        let all = self.statistics.iter().map(|(name, value)| (name.as_str(), *value));
        all.filter(|(name, _)| names.iter().any(|known| name.eq_ignore_ascii_case(known)))
    }
}
