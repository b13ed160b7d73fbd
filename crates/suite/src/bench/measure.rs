//! Times a workload by GPU timestamps, on a warm GPU.
//!
//! An idle GPU lowers its clock, and a kernel timed right after a pause can look five times
//! slower. So runs go back to back in one command buffer, which is submitted until its times settle.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use vkprim::{Commands, Gpu, testing};

use super::{Built, Workload};

/// The GPU time that one submission aims at.
const BATCH: Duration = Duration::from_millis(8);
const MAX_RUNS_PER_BATCH: u128 = 64;
const MIN_WARM_UP: Duration = Duration::from_millis(25);
const MAX_WARM_UP: Duration = Duration::from_millis(500);
/// Two batches whose medians are this close have settled.
const SETTLED: f64 = 0.02;
const SAMPLES: usize = 15;
/// Slow runs get fewer samples: as many as fit in this time, but at least three.
const SAMPLING: Duration = Duration::from_secs(1);

/// The time of one run, in microseconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub median_us: f64,
    pub min_us: f64,
    pub max_us: f64,
}

impl Timing {
    fn of(mut times: Vec<Duration>) -> Self {
        times.sort();
        let at =
            |index: usize| times.get(index).map_or(0.0, |time| time.as_nanos().max(1) as f64 / 1e3);
        Self {
            median_us: at(times.len() / 2),
            min_us: at(0),
            max_us: at(times.len().saturating_sub(1)),
        }
    }
}

/// The host's time to build, once an earlier build has warmed the driver's cache.
pub fn time_build(gpu: &Gpu, workload: &dyn Workload) -> Result<Timing> {
    let gpu = testing::without_kept_pipelines(gpu);
    let sample = |_| {
        let start = Instant::now();
        workload.build(&gpu).map(|_| start.elapsed())
    };
    Ok(Timing::of((0..3).map(sample).collect::<Result<_>>()?))
}

/// A batch of runs, recorded and ready to time.
pub struct Timed {
    batch: Commands,
}

impl Timed {
    pub fn new(gpu: &Gpu, workload: &dyn Workload, built: &Built) -> Result<Self> {
        let record = |runs: u128| {
            gpu.record(|job| {
                (0..runs).try_for_each(|_| {
                    workload.restore(job)?;
                    job.timed("run", |job| (built.record)(job))
                })
            })
        };
        let mut once = Self { batch: record(1)? };
        let time = once.submit()?.first().map_or(1, |time| time.as_nanos().max(1));
        match (BATCH.as_nanos() / time).min(MAX_RUNS_PER_BATCH) {
            0 | 1 => Ok(once),
            runs => Ok(Self { batch: record(runs)? }),
        }
    }

    /// Runs one batch, and gives the time of each run.
    pub fn submit(&mut self) -> Result<Vec<Duration>> {
        Ok(self.batch.submit()?.iter().map(|span| span.time).collect())
    }

    pub fn warm_up(&mut self) -> Result<()> {
        let (start, mut last) = (Instant::now(), f64::INFINITY);
        while start.elapsed() < MAX_WARM_UP {
            let median = Timing::of(self.submit()?).median_us;
            if start.elapsed() >= MIN_WARM_UP && (last - median).abs() <= SETTLED * median {
                break;
            }
            last = median;
        }
        Ok(())
    }

    /// Warms up, then samples.
    pub fn measure(&mut self) -> Result<Timing> {
        self.warm_up()?;
        let (start, mut times) = (Instant::now(), Vec::new());
        while times.len() < 3 || (times.len() < SAMPLES && start.elapsed() < SAMPLING) {
            times.extend(self.submit()?);
        }
        Ok(Timing::of(times))
    }

    /// Each dispatch's kernel and median time, in order.
    pub fn kernels(
        &mut self,
        gpu: &Gpu,
        workload: &dyn Workload,
        built: &Built,
    ) -> Result<Vec<(&'static str, f64)>> {
        const RUNS: usize = 5;
        let mut commands = gpu.record(|job| {
            (0..RUNS).try_for_each(|_| {
                workload.restore(job)?;
                job.timed_kernels(|job| (built.record)(job))
            })
        })?;
        self.warm_up()?;
        let spans = commands.submit()?;
        let dispatches = spans.len() / RUNS;
        let times =
            |index| spans[index..].iter().step_by(dispatches).map(|s: &vkprim::Span| s.time);
        Ok((0..dispatches)
            .map(|i| (spans[i].name, Timing::of(times(i).collect()).median_us))
            .collect())
    }
}
