//! Measures kernels from their SPIR-V: the traffic they cause and the limits they need.

mod footprint;
pub mod rewrite;
mod uniformity;

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, ensure};
pub use footprint::{Footprint, check_limits};
use rewrite::{BINDINGS, COUNTERS_PER_BINDING, Counter};
use rspirv::dr::Operand;
pub use uniformity::check_push_indices;
use vkprim::testing::{self, COUNTER_BINDING, KernelView};
use vkprim::{Buffer, ProfileEntry};

use crate::Rig;

const COUNTERS_PER_KERNEL: u32 = BINDINGS * COUNTERS_PER_BINDING;
const MAX_KERNELS: u32 = 256;

/// The name and bindings of each kernel that was built, in the order of their counters.
type Built = Vec<(&'static str, Vec<(u32, &'static str)>)>;

/// A rig whose kernels count their own loads and stores.
pub struct Probe {
    pub rig: Rig,
    counters: Buffer<u32>,
    built: Arc<Mutex<Built>>,
}

/// What one kernel did through one binding.
#[derive(Clone, Copy, Debug)]
pub struct Traffic {
    pub kernel: &'static str,
    pub binding: &'static str,
    /// In 32-bit words, as is `stored`.
    pub loaded: u64,
    pub stored: u64,
    pub atomics: u64,
}

impl Probe {
    pub fn new(rig: &Rig) -> Result<Self> {
        let counters = rig.gpu.upload(&[0; (MAX_KERNELS * COUNTERS_PER_KERNEL) as usize])?;
        let built = Arc::<Mutex<Built>>::default();
        let list = built.clone();
        let instrument = move |kernel: &KernelView| {
            let mut list = list.lock().unwrap_or_else(PoisonError::into_inner);
            let entry = (kernel.name, kernel.bindings.clone());
            let index = list.iter().position(|other| *other == entry).unwrap_or_else(|| {
                list.push(entry);
                list.len() - 1
            }) as u32;
            if index >= MAX_KERNELS {
                return Err(format!("a probe holds at most {MAX_KERNELS} kernels"));
            }
            let rewritten =
                rewrite::instrument(kernel.spirv, COUNTER_BINDING, index * COUNTERS_PER_KERNEL);
            rewritten.map(Some).map_err(|error| format!("{}: {error:#}", kernel.name))
        };
        let gpu = testing::with_hooks(&rig.gpu, |hooks| {
            hooks.inspector = Some(Arc::new(instrument));
            hooks.counters = counters.slice().bytes();
        });
        Ok(Self { rig: Rig { gpu, depth: rig.depth }, counters, built })
    }

    /// With the tuning of `entry`, but look-back waits for as long as it may. See [`retrying`].
    pub fn patient(rig: &Rig, entry: ProfileEntry) -> Result<Self> {
        Self::new(&rig.tuned(entry.set("spin", testing::most_spins(&rig.gpu)))?)
    }

    /// The traffic since the last call. Fails if a kernel indexed past the end of a binding,
    /// which guard words cannot show on a driver that drops such writes.
    pub fn take(&self) -> Result<Vec<Traffic>> {
        let counters = self.rig.gpu.read(self.counters.slice())?;
        self.rig.gpu.write(self.counters.slice(), &vec![0; counters.len()])?;
        let built = self.built.lock().unwrap_or_else(PoisonError::into_inner);
        let mut all = Vec::new();
        for ((kernel, bindings), counters) in
            built.iter().zip(counters.chunks(COUNTERS_PER_KERNEL as usize))
        {
            for &(index, binding) in bindings {
                let count = |counter: Counter| u64::from(counters[counter.index(index) as usize]);
                let outside = count(Counter::OutOfRange);
                ensure!(outside == 0, "{kernel} made {outside} accesses past the end of {binding}");
                let [loaded, stored, atomics] =
                    [Counter::Loaded, Counter::Stored, Counter::Atomics].map(count);
                all.push(Traffic { kernel, binding, loaded, stored, atomics });
            }
        }
        Ok(all)
    }
}

/// A tile that loses patience reads a predecessor again, which a busy CPU can bring about, so one
/// attempt of many must have the right traffic.
pub fn retrying(attempt: impl Fn() -> Result<()>) -> Result<()> {
    (0..200).fold(attempt(), |outcome, _| outcome.or_else(|_| attempt()))
}

/// Fails unless `traffic` comes to at most `most` words for each of `len` elements. Look-back's
/// status is left out, since the scheduler decides how often that is polled.
pub fn check_words(what: &str, traffic: &[Traffic], len: usize, most: f64) -> Result<()> {
    let words = bytes(traffic, |t| t.binding != "status") as f64 / 4.0 / len as f64;
    ensure!(words <= most, "{what} moves {words:.3} words per element, and may move {most}");
    Ok(())
}

/// The bytes moved through the bindings that `which` accepts. An atomic counts as one word.
pub fn bytes(traffic: &[Traffic], which: impl Fn(&Traffic) -> bool) -> u64 {
    traffic.iter().filter(|t| which(t)).map(|t| 4 * (t.loaded + t.stored + t.atomics)).sum()
}

fn literal(operand: Option<&Operand>) -> Option<u32> {
    match *operand? {
        Operand::LiteralBit32(value) => Some(value),
        Operand::LiteralBit64(value) => value.try_into().ok(),
        _ => None,
    }
}
