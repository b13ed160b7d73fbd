//! Checks, measures and tunes a GPU within a fixed time, in the order of what matters.
//!
//! The work is a list of steps, such as `bench scan/u32/2^26`. Each stage takes those of its steps
//! that are still open, until its share of the time is spent.

mod check;
mod findings;
mod measure;
mod peer_build;
mod repeat;
mod tune;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
pub use findings::Findings;
use peer_build::PeerBuild;
use vkprim::Gpu;
use vkprim_suite::Depth::{Brief, Full, Normal};
use vkprim_suite::bench::{self, Benchmark, Peers, Stopwatch};
use vkprim_suite::hardware::catalog;

use crate::device::Options;
use crate::report::targets;

// The share of the time by which each stage gives way to the next. What one leaves unused passes
// on, and what one leaves undone comes first among the rest.
const CHECKS_END: f64 = 0.25;
const WAIT_FOR_PEERS_END: f64 = 0.35;
const TARGETS_END: f64 = 0.65;
const TUNING_END: f64 = 0.82;
const AGAIN_END: f64 = 0.88;
const KERNELS_END: f64 = 0.94;

/// A device that is lost more often than this is not worth opening again.
const MOST_LOSSES: u32 = 3;

pub struct Settings {
    pub folder: PathBuf,
    pub start: Instant,
    pub time: Duration,
    pub peers: Option<PathBuf>,
    pub max_mib: Option<u32>,
    pub options: Options,
}

pub struct Survey {
    settings: Settings,
    findings: Arc<Findings>,
    /// With the profile that the user gave, not the one that is found.
    gpu: Gpu,
    /// Made at the first measurement on each opening of the device.
    stopwatch: Option<Stopwatch>,
    peers: Peers,
    losses: u32,
}

impl Survey {
    /// Fails only if it cannot go on. A step that fails is among the findings.
    pub fn run(settings: Settings, gpu: Gpu, findings: Arc<Findings>) -> Result<()> {
        let peer_build = PeerBuild::start(&settings)?;
        let peers = Peers::new(settings.peers.clone(), gpu.device().info());
        Self { settings, findings, gpu, stopwatch: None, peers, losses: 0 }.stages(peer_build)
    }

    fn stages(&mut self, peer_build: PeerBuild) -> Result<()> {
        let sized = bench::with_inputs_cut(&self.gpu, self.settings.max_mib)?;
        let (cases, operations) = (vkprim_cases::cases(), catalog());
        let (benchmarks, searches) =
            (vkprim_suite::benchmarks(&sized), vkprim_suite::searches(&sized));
        let checks = [Brief, Normal, Full].map(|depth| check::at_depth(&cases, depth));
        let targets = targets::benchmarks(&benchmarks);
        let all_rows = Vec::from_iter(&benchmarks);
        let steps = (checks.iter().flatten().map(check::Check::step))
            .chain(benchmarks.iter().map(measure::first_step))
            .chain(searches.iter().map(tune::step))
            .chain(operations.iter().map(check::kernels_step));
        self.findings.plan(steps.collect(), benchmarks.iter().map(Benchmark::name).collect())?;
        let [brief, normal, full] = &checks;

        self.check(brief, self.at(CHECKS_END), &|| true)?;
        self.check(normal, self.at(WAIT_FOR_PEERS_END), &|| peer_build.is_running())?;
        peer_build.wait(self.at(WAIT_FOR_PEERS_END), &self.findings);
        self.measure(&targets, self.at(TARGETS_END))?;
        self.tune(&tune::furthest_first(&searches, &self.findings), &targets, self.at(TUNING_END))?;
        self.measure_again(&targets, self.at(AGAIN_END))?;
        self.compile(&operations, self.at(KERNELS_END))?;

        let end = self.at(1.0);
        self.check(brief, end, &|| true)?;
        self.measure(&targets, end)?;
        self.measure_again(&targets, end)?;
        self.compile(&operations, end)?;
        self.check(normal, end, &|| true)?;
        self.measure(&all_rows, end)?;
        self.tune(&Vec::from_iter(&searches), &targets, end)?;
        self.measure_again(&targets, end)?;
        self.check(full, end, &|| true)
    }

    /// The moment when this share of the time is spent.
    fn at(&self, share: f64) -> Instant {
        self.settings.start + self.settings.time.mul_f64(share)
    }

    /// The device with the best profile so far.
    fn tuned_gpu(&self) -> Result<Gpu> {
        Ok(self.gpu.with_profile(self.findings.profile())?)
    }

    /// After a step has failed: opens the device again if that step lost it.
    fn recover(&mut self) -> Result<()> {
        if is_alive(&self.gpu) {
            return Ok(());
        }
        self.losses += 1;
        ensure!(self.losses <= MOST_LOSSES, "the device was lost {} times", self.losses);
        self.findings.say("the device was lost, and is opened again");
        self.stopwatch = None;
        // The user's profile may be a file of this survey, and so have changed.
        let builder = self.settings.options.builder()?.profile(self.gpu.device().profile().clone());
        self.gpu = builder.build().context("the device was lost, and does not open again")?;
        Ok(())
    }
}

fn is_alive(gpu: &Gpu) -> bool {
    gpu.run(|_| Ok(())).is_ok()
}

/// The stopwatch in `place`, which is made if there is none yet.
fn stopwatch<'a>(place: &'a mut Option<Stopwatch>, gpu: &Gpu) -> Result<&'a mut Stopwatch> {
    let stopwatch = place.take().map_or_else(|| Stopwatch::new(gpu), Ok)?;
    Ok(place.insert(stopwatch))
}
