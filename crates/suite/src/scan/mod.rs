//! The scans' CPU twin, cases and benchmarks.

pub mod bench;
mod cases;
mod catalog;
pub mod custom;
pub mod floats;
pub mod numbers;
mod parts;

use anyhow::{Result, ensure};
use numbers::Twin;
use vkprim::testing::{self, Step};
use vkprim::{Cost, Recorder, Scan, ScanBuilder};

use crate::probe::{self, Probe, Traffic};
use crate::{Case, barriers, same};

pub const OPERATION: crate::Operation = crate::Operation {
    cases,
    benchmarks: bench::benchmarks,
    searches: bench::searches,
    catalog: catalog::catalog,
};

pub fn cases() -> Vec<Case> {
    [cases::cases(), custom::cases(), parts::cases(), floats::cases()]
        .into_iter()
        .flatten()
        .collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Sum,
    Min,
    Max,
}

impl Op {
    pub fn builder<T: Twin>(self, exclusive: bool) -> ScanBuilder<T> {
        let builder = match self {
            Self::Sum => Scan::sum(),
            Self::Min => Scan::min(),
            Self::Max => Scan::max(),
        };
        if exclusive { builder.exclusive() } else { builder }
    }

    pub fn twin<T: Twin>(self, input: &[T], exclusive: bool) -> Vec<T> {
        let input = input.iter().copied();
        match self {
            Self::Sum => twin(input, T::zeroed(), T::plus, exclusive),
            Self::Min => twin(input, T::HIGHEST, T::lesser, exclusive),
            Self::Max => twin(input, T::LOWEST, T::greater, exclusive),
        }
    }
}

pub fn twin<T: Copy>(
    input: impl Iterator<Item = T>,
    identity: T,
    combine: impl Fn(T, T) -> T,
    exclusive: bool,
) -> Vec<T> {
    let step = |sum: &mut T, element| {
        let before = std::mem::replace(sum, combine(*sum, element));
        Some(if exclusive { before } else { *sum })
    };
    input.scan(identity, step).collect()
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
