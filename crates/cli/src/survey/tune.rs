//! The stage that tunes.

use std::time::Instant;

use anyhow::Result;
use vkprim_suite::bench::{self, Benchmark, Search};

use super::{Findings, Survey, measure, repeat, stopwatch};

pub fn step(search: &Search) -> String {
    format!("tune {}", search.name())
}

/// The searches that bear on a target, from the one whose row is furthest from it.
pub fn furthest_first<'a>(searches: &'a [Search], findings: &Findings) -> Vec<&'a Search> {
    let ranked = |search: &'a Search| Some((findings.attainment(&search.benchmark)?, search));
    let mut searches: Vec<_> = searches.iter().filter_map(ranked).collect();
    searches.sort_by(|a, b| a.0.total_cmp(&b.0));
    searches.into_iter().map(|(_, search)| search).collect()
}

impl Survey {
    /// A winner opens a step for each of `targets` that it may have changed.
    pub(super) fn tune(
        &mut self,
        searches: &[&Search],
        targets: &[&Benchmark],
        end: Instant,
    ) -> Result<()> {
        let mut searches = searches.to_vec();
        searches.retain(|search| self.findings.is_open(&step(search)));
        for (index, search) in searches.iter().enumerate() {
            let share =
                bench::share(end.saturating_duration_since(Instant::now()), searches.len() - index);
            if share.is_zero() {
                break;
            }
            let (gpu, step) = (self.tuned_gpu()?, step(search));
            let repeat = repeat::tune(&self.settings, &search.benchmark.name());
            let outcome = stopwatch(&mut self.stopwatch, &gpu)
                .and_then(|stopwatch| bench::tune(&gpu, stopwatch, search, share, &mut |_, _| ()));
            match outcome {
                Ok(outcome) => {
                    let changed = targets.iter().filter(|target| {
                        bench::operation(&target.series)
                            == bench::operation(&search.benchmark.series)
                            && self.findings.has_row(target)
                    });
                    let again = changed.map(|target| measure::again_step(target)).collect();
                    self.findings.tuned(&step, outcome, again, &repeat)?;
                }
                Err(error) => {
                    self.findings.failed(&step, &error, repeat)?;
                    self.recover()?;
                }
            }
        }
        Ok(())
    }
}
