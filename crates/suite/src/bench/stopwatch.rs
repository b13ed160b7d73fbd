//! The one method by which our operations and the peers' are timed.
//!
//! An idle GPU lowers its clock, and then runs steadily at as little as a fifth of its speed, so
//! times that agree prove nothing. The stopwatch knows a reference kernel's best time. It runs that
//! kernel until the time is back, takes its samples, and checks that the time is still there.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use vkprim::{Commands, Gpu};

use super::clock::{Clock, RealClock};
use super::reference;

/// The GPU is kept busy for this long to learn the reference's best time.
const CALIBRATION: Duration = Duration::from_secs(1);
/// A GPU that is not back by then has slowed for good, as a hot one does.
const LONGEST_WARM_UP: Duration = Duration::from_secs(2);
/// The reference is at its best within this factor.
const AT_BEST: f64 = 1.05;
/// Samples are taken again if the reference is slow after them, up to this many times in all.
const ATTEMPTS: usize = 3;
/// The GPU time that one batch of runs aims at.
const BATCH: Duration = Duration::from_millis(8);
const MAX_RUNS_PER_BATCH: u128 = 64;
const SAMPLES: usize = 15;
/// Slow runs get fewer samples: as many as fit in `SAMPLING`, but at least this many.
const FEWEST_SAMPLES: usize = 3;
const SAMPLING: Duration = Duration::from_millis(300);

/// The time of one run, in microseconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub median_us: f64,
    pub min_us: f64,
    pub max_us: f64,
}

impl Timing {
    pub(super) fn of(times: impl IntoIterator<Item = Duration>) -> Result<Self> {
        // A run shorter than a tick of the GPU's clock still took some time.
        let micros = |time: Duration| time.as_nanos().max(1) as f64 / 1e3;
        let mut times: Vec<f64> = times.into_iter().map(micros).collect();
        times.sort_by(f64::total_cmp);
        let &max_us = times.last().context("no run was timed")?;
        Ok(Self { median_us: times[times.len() / 2], min_us: times[0], max_us })
    }
}

/// Work that can be timed: one of our operations, or a peer's.
pub trait Runs {
    /// Does the work `runs` times back to back, and gives the time of each.
    fn run(&mut self, runs: usize) -> Result<Vec<Duration>>;
}

pub struct Stopwatch {
    clock: Arc<dyn Clock>,
    /// A software driver has no clock of its own to wait for.
    reference: Option<Reference>,
    doubts: u32,
}

struct Reference {
    commands: Commands,
    best_us: f64,
}

impl Stopwatch {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let clock = Arc::new(RealClock(Instant::now()));
        match gpu.device().info().software {
            true => Ok(Self { clock, reference: None, doubts: 0 }),
            false => Self::calibrated(gpu, clock),
        }
    }

    /// As for a hardware GPU, with the times that `clock` gives.
    pub fn calibrated(gpu: &Gpu, clock: Arc<dyn Clock>) -> Result<Self> {
        let mut reference = Reference { commands: reference::record(gpu)?, best_us: f64::INFINITY };
        // The first run may compile the kernel, which leaves the GPU idle.
        reference.time(&*clock)?;
        let start = clock.now();
        while clock.now() - start < CALIBRATION {
            reference.time(&*clock)?;
        }
        Ok(Self { clock, reference: Some(reference), doubts: 0 })
    }

    pub fn clock(&self) -> Arc<dyn Clock> {
        self.clock.clone()
    }

    /// How often so far the GPU was not at its best speed for a measurement.
    pub fn doubts(&self) -> u32 {
        self.doubts
    }

    /// Keeps the GPU busy until the reference is back at its best time.
    pub fn warm_up(&mut self) -> Result<()> {
        let Some(reference) = &mut self.reference else { return Ok(()) };
        let start = self.clock.now();
        loop {
            let time = reference.time(&*self.clock)?;
            if time <= reference.best_us * AT_BEST {
                return Ok(());
            }
            if self.clock.now() - start >= LONGEST_WARM_UP {
                // Or every later measurement would wait as long, for nothing.
                reference.best_us = time;
                self.doubts += 1;
                return Ok(());
            }
        }
    }

    /// The time of `work` on a GPU at its full speed.
    pub fn measure(&mut self, work: &mut dyn Runs) -> Result<Timing> {
        // The first run may compile or load kernels, which leaves the GPU idle.
        work.run(1)?;
        let mut best: Option<Timing> = None;
        for _ in 0..ATTEMPTS {
            self.warm_up()?;
            let timing = self.sample(work)?;
            if self.is_at_best()? {
                return Ok(timing);
            }
            best = best.filter(|best| best.median_us < timing.median_us).or(Some(timing));
        }
        self.doubts += 1;
        best.context("no run was timed")
    }

    /// The time of `work` that the host does, such as making a plan, after a first run.
    pub fn measure_on_host(work: &mut dyn Runs) -> Result<Timing> {
        work.run(1)?;
        Timing::of(work.run(FEWEST_SAMPLES)?)
    }

    fn sample(&self, work: &mut dyn Runs) -> Result<Timing> {
        // This run also brings the work's data back into the caches, so it is no sample.
        let first = work.run(1)?.first().map_or(1, |time| time.as_nanos().max(1));
        let runs = (BATCH.as_nanos() / first).clamp(1, MAX_RUNS_PER_BATCH) as usize;
        let (start, mut times) = (self.clock.now(), Vec::new());
        while times.len() < FEWEST_SAMPLES
            || (times.len() < SAMPLES && self.clock.now() - start < SAMPLING)
        {
            times.extend(work.run(runs)?);
        }
        Timing::of(times)
    }

    fn is_at_best(&mut self) -> Result<bool> {
        let Some(reference) = &mut self.reference else { return Ok(true) };
        Ok(reference.time(&*self.clock)? <= reference.best_us * AT_BEST)
    }
}

impl Reference {
    fn time(&mut self, clock: &dyn Clock) -> Result<f64> {
        let spans = clock.submit(&mut self.commands)?;
        let time = Timing::of(spans.iter().map(|span| span.time))?.median_us;
        self.best_us = self.best_us.min(time);
        Ok(time)
    }
}
