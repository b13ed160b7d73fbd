//! The stages that time nothing, and so run on all cores: the self-test and the compiler's figures.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::{Result, anyhow};
use rayon::prelude::*;
use vkprim::testing;
use vkprim_suite::hardware::{Entry, compiled};
use vkprim_suite::{Case, Depth, Rig, Setup, bench};

use super::{Survey, is_alive, repeat};

/// One case at one depth.
pub struct Check<'a> {
    case: &'a Case,
    depth: Depth,
}

impl Check<'_> {
    pub fn step(&self) -> String {
        format!("selftest {} ({:?})", self.case.name, self.depth)
    }
}

pub fn kernels_step(operation: &Entry) -> String {
    format!("kernels {}", operation.name)
}

/// The cases that run at `depth`, with the groups, such as `sort/one-sweep`, in turn. Within each
/// group, those that no lesser depth has come first.
pub fn at_depth(cases: &[Case], depth: Depth) -> Vec<Check<'_>> {
    let mut cases: Vec<_> = cases.iter().filter(|case| case.depth <= depth).collect();
    cases.sort_by_key(|case| case.depth != depth);
    let cases = bench::in_turns(cases, |case| case.name.rsplit_once('/').map(|parts| parts.0));
    cases.into_iter().map(|case| Check { case, depth }).collect()
}

impl Survey {
    /// Begins checks until `end`, for as long as they are `wanted`.
    pub(super) fn check(
        &mut self,
        checks: &[Check],
        end: Instant,
        wanted: &(dyn Fn() -> bool + Sync),
    ) -> Result<()> {
        let (findings, settings, gpu) = (&self.findings, &self.settings, &self.gpu);
        let (inspecting, lost) = (Setup::inspecting(gpu), AtomicBool::new(false));
        let run = |check: &Check| {
            let (step, start) = (check.step(), Instant::now());
            if start >= end || lost.load(Ordering::Relaxed) || !wanted() || !findings.is_open(&step)
            {
                return Ok(());
            }
            let rig = Rig { gpu: inspecting.clone(), depth: check.depth };
            let result = catch_unwind(AssertUnwindSafe(|| (check.case.check)(&rig)));
            match result.unwrap_or_else(|_| Err(anyhow!("the case panicked"))) {
                Ok(()) => findings.passed(&step, start.elapsed()),
                Err(error) => {
                    lost.fetch_or(!is_alive(gpu), Ordering::Relaxed);
                    findings.failed(
                        &step,
                        &error,
                        repeat::selftest(settings, &check.case.name, check.depth),
                    )
                }
            }
        };
        if checks.iter().any(|check| check.depth == Depth::Full) {
            // The longest inputs would not fit the device together.
            checks.iter().try_for_each(run)?;
        } else {
            // A bridge begins them in order, so that the last are those that `end` cuts off.
            checks.iter().par_bridge().try_for_each(run)?;
        }
        if lost.into_inner() {
            self.recover()?;
            return self.check(checks, end, wanted);
        }
        Ok(())
    }

    /// As `vkprim kernels`.
    pub(super) fn compile(&self, operations: &[Entry], end: Instant) -> Result<()> {
        let (findings, settings) = (&self.findings, &self.settings);
        let is_due =
            |operation: &Entry| Instant::now() < end && findings.is_open(&kernels_step(operation));
        if !operations.iter().any(is_due) {
            return Ok(());
        }
        // A device of its own: drivers bypass their caches for statistics, which would slow plans.
        let builder = settings.options.builder()?.profile(self.gpu.device().profile().clone());
        let gpu = testing::with_statistics(builder).build()?;
        let run = |operation: &Entry| match is_due(operation) {
            true => findings.compiled(
                &kernels_step(operation),
                operation,
                compiled::kernels_of(&gpu, operation),
                repeat::kernels(settings, &operation.name),
            ),
            false => Ok(()),
        };
        operations.iter().par_bridge().try_for_each(run)
    }
}
