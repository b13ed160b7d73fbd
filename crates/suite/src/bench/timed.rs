//! Our own operations as work for the stopwatch.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use vkprim::{Access, Commands, Gpu, Job, testing};

use super::{Built, Clock, Runs, Stopwatch, Timing, Workload};

/// A built operation. Each run lies between two GPU timestamps of its own.
pub struct Timed<'a> {
    gpu: &'a Gpu,
    workload: &'a dyn Workload,
    built: &'a Built,
    clock: Arc<dyn Clock>,
    /// The last batch that was recorded, and its runs.
    batch: Option<(Commands, usize)>,
}

impl<'a> Timed<'a> {
    pub fn new(
        gpu: &'a Gpu,
        workload: &'a dyn Workload,
        built: &'a Built,
        stopwatch: &Stopwatch,
    ) -> Self {
        Self { gpu, workload, built, clock: stopwatch.clock(), batch: None }
    }

    /// Each dispatch's kernel and median time, in order.
    pub fn kernels(&self, stopwatch: &mut Stopwatch) -> Result<Vec<(String, f64)>> {
        const RUNS: usize = 5;
        let mut commands = self.record(RUNS, |job| job.timed_kernels(|job| self.once(job)))?;
        stopwatch.warm_up()?;
        let spans = self.clock.submit(&mut commands)?;
        let dispatches = spans.len() / RUNS;
        let kernel = |index: usize| {
            let times = spans[index..].iter().step_by(dispatches).map(|span| span.time);
            Ok((spans[index].name.to_owned(), Timing::of(times)?.median_us))
        };
        (0..dispatches).map(kernel).collect()
    }

    /// The host's mean time to record one run, in microseconds.
    pub fn recording_us(&self) -> Result<f64> {
        const RECORDINGS: u32 = 16;
        let mut time = Duration::ZERO;
        self.gpu.record(|job| {
            testing::record_explicitly(job);
            self.once(job)?;
            let start = Instant::now();
            for _ in 0..RECORDINGS {
                job.barrier(
                    Access::COMPUTE_WRITE | Access::INDIRECT_READ,
                    Access::COMPUTE_READ | Access::COMPUTE_WRITE,
                );
                self.once(job)?;
            }
            time = start.elapsed();
            Ok(())
        })?;
        Ok(time.as_secs_f64() * 1e6 / f64::from(RECORDINGS))
    }

    fn once(&self, job: &mut Job) -> vkprim::Result<()> {
        (self.built.record)(job)
    }

    /// `runs` times `run`, each with fresh inputs.
    fn record(
        &self,
        runs: usize,
        run: impl Fn(&mut Job) -> vkprim::Result<()>,
    ) -> Result<Commands> {
        let restore_and_run = |job: &mut Job| self.workload.restore(job).and_then(|()| run(job));
        Ok(self.gpu.record(|job| (0..runs).try_for_each(|_| restore_and_run(job)))?)
    }
}

impl Runs for Timed<'_> {
    fn run(&mut self, runs: usize) -> Result<Vec<Duration>> {
        let commands = match self.batch.take() {
            Some((commands, recorded)) if recorded == runs => commands,
            _ => self.record(runs, |job| job.timed("run", |job| self.once(job)))?,
        };
        let (commands, _) = self.batch.insert((commands, runs));
        Ok(self.clock.submit(commands)?.iter().map(|span| span.time).collect())
    }
}

/// Building an operation, timed on the host, as it goes on a host's device.
pub(super) struct Builds<'a>(Gpu, &'a dyn Workload);

impl<'a> Builds<'a> {
    pub fn new(gpu: &Gpu, workload: &'a dyn Workload) -> Self {
        Self(testing::without_kept_pipelines(gpu), workload)
    }
}

impl Runs for Builds<'_> {
    fn run(&mut self, runs: usize) -> Result<Vec<Duration>> {
        let Self(gpu, workload) = self;
        let build = |_| {
            let start = Instant::now();
            workload.build(gpu).map(|_| start.elapsed())
        };
        (0..runs).map(build).collect()
    }
}
