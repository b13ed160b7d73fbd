//! One benchmark's results, and the steps that measure them.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use vkprim::{Cost, Gpu};

use super::timed::Builds;
use super::{Benchmark, Built, Peers, Runs, Stopwatch, Timed, Timing, Workload, timed};

/// `docs/performance.md` describes the fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub series: String,
    pub size: String,
    pub items: u64,
    pub time: Timing,
    pub dispatches: u32,
    pub data_bytes: u64,
    pub status_bytes: u64,
    pub scratch_bytes: u64,
    pub build_ms: f64,
    pub record_us: f64,
    pub cpu_us: Option<f64>,
    pub peers: Vec<PeerResult>,
    /// Each dispatch's kernel and microseconds, if they were asked for.
    pub kernels: Vec<(String, f64)>,
    /// Whether the GPU was below its best speed for our time or a peer's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub slow_clock: bool,
    /// The median before a survey's tuning, if it timed the row again afterwards.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub untuned_us: Option<f64>,
}

/// With neither a time nor an error, the peer's program is missing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PeerResult {
    pub name: String,
    pub time: Option<Timing>,
    pub error: Option<String>,
}

/// A benchmark with its inputs on the device and its pipelines built. Several can be prepared at
/// once, but none while another is measured.
pub struct Prepared<'a> {
    gpu: &'a Gpu,
    benchmark: &'a Benchmark,
    workload: Box<dyn Workload>,
    built: Built,
    build_ms: f64,
}

impl<'a> Prepared<'a> {
    pub fn new(gpu: &'a Gpu, benchmark: &'a Benchmark) -> Result<Self> {
        let workload = (benchmark.prepare)(gpu)?;
        let (built, time) = timed(|| workload.build(gpu));
        Ok(Self { gpu, benchmark, built: built?, workload, build_ms: time.as_secs_f64() * 1e3 })
    }

    /// Times and verifies the operation, then times its `peers`, if any are given.
    pub fn measure(
        self,
        stopwatch: &mut Stopwatch,
        peers: Option<&mut Peers>,
        kernels: bool,
    ) -> Result<Row> {
        let (gpu, workload, doubts) = (self.gpu, &*self.workload, stopwatch.doubts());
        let mut timed = Timed::new(gpu, workload, &self.built, stopwatch);
        let on_host = workload.times_build();
        let time = if on_host {
            // For a result to verify.
            timed.run(1)?;
            Stopwatch::measure_on_host(&mut Builds::new(gpu, workload))?
        } else {
            stopwatch.measure(&mut timed)?
        };
        workload.verify(gpu).context("the result is wrong")?;
        let kernels = if kernels && !on_host { timed.kernels(stopwatch)? } else { Vec::new() };
        let peers = peers.map_or_else(Vec::new, |peers| self.time_peers(stopwatch, peers));
        let cost = if on_host { Cost::default() } else { self.built.cost };
        Ok(Row {
            series: self.benchmark.series.clone(),
            size: self.benchmark.size.clone(),
            items: workload.items(),
            dispatches: cost.dispatches,
            data_bytes: cost.data_bytes,
            status_bytes: cost.status_bytes,
            scratch_bytes: self.built.scratch_bytes,
            build_ms: self.build_ms,
            record_us: timed.recording_us()?,
            cpu_us: workload.cpu().map(|time| time.as_secs_f64() * 1e6),
            slow_clock: stopwatch.doubts() > doubts,
            untuned_us: None,
            time,
            peers,
            kernels,
        })
    }

    fn time_peers(&self, stopwatch: &mut Stopwatch, peers: &mut Peers) -> Vec<PeerResult> {
        let mut measure = |work: &mut dyn Runs| match self.workload.times_build() {
            true => Stopwatch::measure_on_host(work),
            false => stopwatch.measure(work),
        };
        let results = self.workload.peers().into_iter().map(|job| {
            let (time, error) = match peers.time(&job, &mut measure) {
                Ok(time) => (time, None),
                Err(error) => (None, Some(format!("{error:#}"))),
            };
            PeerResult { name: job.peer.into(), time, error }
        });
        results.collect()
    }
}

impl Row {
    pub fn name(&self) -> String {
        format!("{}/{}", self.series, self.size)
    }

    pub fn millions_per_second(&self) -> f64 {
        self.items as f64 / self.time.median_us
    }

    pub fn gigabytes_per_second(&self) -> f64 {
        self.data_bytes as f64 / self.time.median_us / 1e3
    }

    /// The range of the samples, as a percentage of their median.
    pub fn spread(&self) -> f64 {
        100.0 * (self.time.max_us - self.time.min_us) / self.time.median_us
    }

    /// How many times faster than each peer that ran, and than one CPU core.
    pub fn ratios(&self) -> impl Iterator<Item = (&str, f64)> {
        let peers =
            self.peers.iter().filter_map(|peer| Some((peer.name.as_str(), peer.time?.median_us)));
        let all = peers.chain(self.cpu_us.map(|time| ("CPU", time)));
        all.map(|(name, time)| (name, time / self.time.median_us))
    }
}
