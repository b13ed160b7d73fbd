//! Cases for the scans.

mod cases;
pub mod custom;
pub mod floats;
mod initial;
mod parts;

use anyhow::{Result, ensure};
use vkprim::testing::{self, Step};
use vkprim::{Cost, Recorder};
use vkprim_suite::probe::{self, Probe, Traffic};
use vkprim_suite::{Case, barriers, same};

pub fn cases() -> Vec<Case> {
    [cases::cases(), custom::cases(), parts::cases(), floats::cases(), initial::cases()]
        .into_iter()
        .flatten()
        .collect()
}

/// Runs `work`, and fails unless it needs each of its barriers and has the stated cost. The
/// bindings named in `data` hold elements; all others but the length and the grid hold status.
pub fn check_cost(
    probe: &Probe,
    stated: Cost,
    data: &[&str],
    work: impl FnOnce(&mut Recorder) -> vkprim::Result<()>,
) -> Result<Vec<Traffic>> {
    let mut commands = probe.rig.record(work)?;
    commands.submit()?;
    let chain = testing::trace(&commands);
    barriers::check_each_is_needed(chain)?;
    let dispatches = chain.iter().filter(|step| matches!(step, Step::Dispatch { .. })).count();
    same("dispatches", &[dispatches as u32], &[stated.dispatches])?;

    let traffic = probe.take()?;
    let is_data = |t: &Traffic| data.contains(&t.binding);
    same("data bytes", &[probe::bytes(&traffic, is_data)], &[stated.data_bytes])?;
    let status =
        probe::bytes(&traffic, |t| !is_data(t) && !["device_len", "grid"].contains(&t.binding));
    // Only atomics make traffic depend on timing or on the values.
    let varies = traffic.iter().any(|t| t.atomics > 0);
    ensure!(
        status == stated.status_bytes || (varies && status > stated.status_bytes),
        "{status} status bytes were moved, and cost() says {}",
        stated.status_bytes
    );
    Ok(traffic)
}

/// As [`check_cost`], [retrying](probe::retrying).
pub fn check_cost_with_look_back(
    probe: &Probe,
    stated: Cost,
    data: &[&str],
    work: impl Fn(&mut Recorder) -> vkprim::Result<()>,
) -> Result<()> {
    probe::retrying(|| check_cost(probe, stated, data, &work).map(drop))
}
