//! The results of a benchmark run, and their JSON form.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use vkprim::{Access, Cost, Gpu};

use super::measure::time_build;
use super::{Benchmark, Peers, Timed, Timing, bandwidth};

const FORMAT: &str = "vkprim-bench";
const VERSION: u32 = 1;
/// Recordings in one command buffer, whose mean time is reported.
const RECORDINGS: u32 = 16;

/// `docs/performance.md` describes the fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    format: String,
    version: u32,
    pub vkprim: String,
    pub device: String,
    pub driver: String,
    pub software: bool,
    pub profile: String,
    pub rows: Vec<Row>,
}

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
}

/// With neither a time nor an error, the peer's program is missing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PeerResult {
    pub name: String,
    pub time: Option<Timing>,
    pub error: Option<String>,
}

impl Report {
    pub fn new(gpu: &Gpu) -> Self {
        let (info, profile) = (gpu.device().info(), gpu.device().profile());
        Self {
            format: FORMAT.into(),
            version: VERSION,
            vkprim: env!("CARGO_PKG_VERSION").into(),
            device: info.name.clone(),
            driver: info.driver.clone(),
            software: info.software,
            profile: if profile.entries().next().is_some() {
                profile.to_string()
            } else {
                "default".into()
            },
            rows: Vec::new(),
        }
    }

    pub fn from_json(json: &[u8]) -> Result<Self> {
        let value: serde_json::Value =
            serde_json::from_slice(json).context("not a whole JSON file")?;
        ensure!(value["format"] == FORMAT, "not a report of vkprim bench");
        let version = value["version"].as_u64().context("the report has no version")?;
        ensure!(
            version <= VERSION.into(),
            "the report has format version {version}, and this vkprim reads up to {VERSION}"
        );
        serde_json::from_value(value).context("the report is damaged")
    }

    /// The share of the device's copy bandwidth that the row's data traffic reaches.
    pub fn copy_fraction(&self, row: &Row) -> Option<f64> {
        let copy = self.rows.iter().find(|row| row.series == bandwidth::COPY)?;
        (row.data_bytes > 0).then(|| row.gigabytes_per_second() / copy.gigabytes_per_second())
    }
}

impl Row {
    /// Builds, times and verifies `benchmark`, then times its peers.
    pub fn measure(
        gpu: &Gpu,
        benchmark: &Benchmark,
        peers: &mut Peers,
        kernels: bool,
    ) -> Result<Self> {
        let workload = &*(benchmark.prepare)(gpu)?;
        let start = Instant::now();
        let built = workload.build(gpu)?;
        let build_ms = start.elapsed().as_secs_f64() * 1e3;
        let mut timed = Timed::new(gpu, workload, &built)?;
        let (time, cost) = match workload.times_build() {
            true => (time_build(gpu, workload)?, Cost::default()),
            false => (timed.measure()?, built.cost),
        };
        workload.verify(gpu).context("the result is wrong")?;
        let kernels = if kernels { timed.kernels(gpu, workload, &built)? } else { Vec::new() };

        let mut record_us = 0.0;
        gpu.record(|job| {
            (built.record)(job)?;
            let start = Instant::now();
            for _ in 0..RECORDINGS {
                job.barrier(
                    Access::COMPUTE_WRITE | Access::INDIRECT_READ,
                    Access::COMPUTE_READ | Access::COMPUTE_WRITE,
                );
                (built.record)(job)?;
            }
            record_us = start.elapsed().as_secs_f64() * 1e6 / f64::from(RECORDINGS);
            Ok(())
        })?;
        let peers = workload.peers().into_iter().map(|job| match peers.run(&job) {
            Ok(time) => PeerResult { name: job.peer.into(), time, error: None },
            Err(error) => {
                PeerResult { name: job.peer.into(), time: None, error: Some(format!("{error:#}")) }
            }
        });
        Ok(Self {
            series: benchmark.series.clone(),
            size: benchmark.size.clone(),
            items: workload.items(),
            dispatches: cost.dispatches,
            data_bytes: cost.data_bytes,
            status_bytes: cost.status_bytes,
            scratch_bytes: built.scratch_bytes,
            peers: peers.collect(),
            cpu_us: workload.cpu().map(|time| time.as_secs_f64() * 1e6),
            kernels: kernels.into_iter().map(|(name, time)| (name.into(), time)).collect(),
            time,
            build_ms,
            record_us,
        })
    }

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
