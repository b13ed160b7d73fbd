//! Every operation gives on views and bare addresses what it gives on plain slices.

mod arrays;
mod jobs;
mod refusals;

use anyhow::{Context, Result};
use vkprim_suite::probe::Probe;
use vkprim_suite::{Case, Depth, Rig, same};

use arrays::{Arrays, Holding};

pub fn cases() -> Vec<Case> {
    let case = |&(name, depth, job): &jobs::Named| {
        Case::new(format!("views/{name}"), depth, move |rig| as_on_plain_slices(rig, job, depth))
    };
    jobs::ALL.iter().map(case).chain(refusals::cases()).collect()
}

/// The other cases check the plain results against the CPU. Edited kernels take long to compile, so
/// a job gets its addresses only at a greater depth than its own, or at the greatest.
fn as_on_plain_slices(rig: &Rig, job: jobs::Job, depth: Depth) -> Result<()> {
    let left_by = |rig: &Rig, holding| {
        let arrays = Arrays::new(rig, holding)?;
        job(&arrays)?;
        arrays.read()
    };
    let expected = left_by(rig, Holding::Plain)?;
    let check = |rig: &Rig, holding| {
        let found = left_by(rig, holding).with_context(|| format!("as {holding:?}"))?;
        found.iter().zip(&expected).enumerate().try_for_each(|(which, (found, expected))| {
            same(&format!("the bytes of array {which}, as {holding:?}"), found, expected)
        })
    };
    check(rig, Holding::Fields)?;
    check(rig, Holding::Rows)?;
    let is_deep_enough = rig.depth > depth || rig.depth == Depth::Full;
    if is_deep_enough && rig.device().addressed().is_ok() {
        // No driver checks an address, but the probe does.
        let probe = Probe::new(rig)?;
        check(&probe.rig, Holding::Addresses)?;
        probe.take()?;
    }
    Ok(())
}
