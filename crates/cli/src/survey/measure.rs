//! The stages that time benchmarks.

use std::time::Instant;

use anyhow::Result;
use rayon::prelude::*;
use vkprim::testing;
use vkprim_suite::bench::{Benchmark, Prepared};

use super::{Survey, repeat, stopwatch};

/// One benchmark is prepared at a time for each this many bytes of the device's memory: the
/// largest takes about half, and the peers need room too.
const BYTES_PER_BENCHMARK: u64 = 4 << 30;
/// Each also holds up to a gigabyte of the host's memory.
const MOST_AT_ONCE: u64 = 6;

/// The first timing of a row, beside its peers.
pub fn first_step(benchmark: &Benchmark) -> String {
    format!("bench {}", benchmark.name())
}

/// A later one, after tuning. The peers' times stand.
pub fn again_step(benchmark: &Benchmark) -> String {
    format!("again {}", benchmark.name())
}

#[derive(Clone, Copy, PartialEq)]
enum Round {
    First,
    Again,
}

impl Round {
    fn step(self, benchmark: &Benchmark) -> String {
        if self == Self::First { first_step(benchmark) } else { again_step(benchmark) }
    }
}

impl Survey {
    pub(super) fn measure(&mut self, benchmarks: &[&Benchmark], end: Instant) -> Result<()> {
        self.measure_in_groups(benchmarks, Round::First, end)
    }

    /// The rows that tuning may have changed, from the one furthest from its target.
    pub(super) fn measure_again(&mut self, benchmarks: &[&Benchmark], end: Instant) -> Result<()> {
        let attainment = |benchmark: &Benchmark| self.findings.attainment(benchmark).unwrap_or(1.0);
        let mut benchmarks = benchmarks.to_vec();
        benchmarks.sort_by(|a, b| attainment(a).total_cmp(&attainment(b)));
        self.measure_in_groups(&benchmarks, Round::Again, end)
    }

    fn measure_in_groups(
        &mut self,
        benchmarks: &[&Benchmark],
        round: Round,
        end: Instant,
    ) -> Result<()> {
        let room = testing::memory_bytes(&self.gpu) / BYTES_PER_BENCHMARK;
        let at_once = rayon::current_num_threads().min(room.clamp(1, MOST_AT_ONCE) as usize);
        while Instant::now() < end {
            let open = benchmarks.iter().filter(|b| self.findings.is_open(&round.step(b)));
            let group: Vec<&Benchmark> = open.copied().take(at_once).collect();
            if group.is_empty() {
                break;
            }
            self.measure_group(&group, round, end)?;
        }
        Ok(())
    }

    /// Makes the inputs and pipelines of all at once, and then times one after the other. It stops
    /// at a failure, which may have lost the device that the others are on.
    fn measure_group(&mut self, group: &[&Benchmark], round: Round, end: Instant) -> Result<()> {
        let gpu = self.tuned_gpu()?;
        let prepared: Vec<_> =
            group.par_iter().map(|benchmark| Prepared::new(&gpu, benchmark)).collect();
        if group.len() > 1 && prepared.iter().any(Result::is_err) {
            // They may only have lacked the memory to be there together.
            drop(prepared);
            return group.chunks(1).try_for_each(|alone| self.measure_group(alone, round, end));
        }
        for (benchmark, prepared) in group.iter().zip(prepared) {
            let peers = (round == Round::First).then_some(&mut self.peers);
            let row = prepared.and_then(|prepared| {
                prepared.measure(stopwatch(&mut self.stopwatch, &gpu)?, peers, true)
            });
            let step = round.step(benchmark);
            match row {
                Ok(row) => self.findings.measured(&step, row)?,
                Err(error) => {
                    let repeat = repeat::bench(&self.settings, &benchmark.name());
                    self.findings.failed(&step, &error, repeat)?;
                    return self.recover();
                }
            }
            if Instant::now() >= end {
                break;
            }
        }
        Ok(())
    }
}
