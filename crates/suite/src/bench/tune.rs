//! Searches for the fastest tuning that gives right results.
//!
//! A search starts from the default and changes one parameter at a time. A candidate that looks
//! faster than the best so far must then beat it in a duel, and give the right result.

use std::collections::HashSet;
use std::fmt;
use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;
use vkprim::{Error, Gpu, Profile, ProfileEntry, testing};

use super::search::Choice;
use super::{Built, Search, Stopwatch, Timed, Workload};

/// A candidate wins only with at most this share of its rival's time.
const MARGIN: f64 = 0.99;
/// In a duel the two are timed in turn, and the candidate has to win every round.
const DUEL_ROUNDS: usize = 3;
/// With less than this a search would hardly leave the default, so it is better to run fewer.
const LEAST_SHARE: Duration = Duration::from_secs(8);
/// The scratch of the candidates that are built at once takes at most this part of the memory.
const MEMORY_SHARE: u64 = 4;

/// The time for the next of `searches` searches, when all of them have `left`.
pub fn share(left: Duration, searches: usize) -> Duration {
    (left / searches.max(1) as u32).max(LEAST_SHARE).min(left)
}

/// What a search found. It prints as one line.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub default_us: f64,
    /// The entry that beat the profile which the search began with, and its time.
    pub winner: Option<(ProfileEntry, f64)>,
    /// The candidates that were timed.
    pub tried: usize,
    /// Those that the device's limits rule out.
    pub illegal: usize,
    /// Those that did not compile or gave a wrong result, and why. Each is a fault, ours or the
    /// driver's.
    pub faults: Vec<(ProfileEntry, String)>,
    /// Whether the time ran out before the candidates did.
    pub cut_short: bool,
}

/// Runs `search` against the profile of `gpu`. The `budget` starts once the inputs are made, and
/// `log` gets each candidate's time in microseconds.
pub fn tune(
    gpu: &Gpu,
    stopwatch: &mut Stopwatch,
    search: &Search,
    budget: Duration,
    log: &mut dyn FnMut(&ProfileEntry, f64),
) -> Result<Outcome> {
    let workload = &*(search.benchmark.prepare)(gpu)?;
    let default = workload.build(gpu)?;
    let (clock, mut tuner) = (stopwatch.clock(), Tuner { gpu, workload, stopwatch });
    let default_us = tuner.time(&default)?;
    tuner.verify(&default)?.map_err(|error| error.context("the default's result is wrong"))?;
    let deadline = clock.now() + budget;

    let mut outcome = Outcome { default_us, ..Outcome::default() };
    let (mut best, mut best_built, mut best_us) = (search.defaults(), None::<Built>, default_us);
    let entry_of = |choice: &Choice| search.entry(choice, gpu.device().profile());
    let mut seen = HashSet::<Choice>::new();
    // Against a profile, the plain defaults are a candidate too.
    let mut pending = Vec::from_iter(gpu.device().profile().entries().next().map(|_| best.clone()));
    let at_once = testing::memory_bytes(gpu) / MEMORY_SHARE / default.scratch_bytes.max(1);
    let at_once = rayon::current_num_threads().min(at_once as usize).max(1);
    loop {
        pending.extend(search.neighbours(&best));
        pending.retain(|choice| !seen.contains(choice));
        outcome.cut_short = !pending.is_empty();
        if pending.is_empty() || clock.now() >= deadline {
            break;
        }
        let batch = Vec::from_iter(pending.drain(..).take(at_once));
        let built: Vec<_> =
            batch.par_iter().map(|choice| build(gpu, workload, entry_of(choice))).collect();
        for (choice, built) in batch.into_iter().zip(built) {
            if clock.now() >= deadline {
                break;
            }
            let entry = entry_of(&choice);
            seen.insert(choice.clone());
            let Some(built) = outcome.count(&entry, built) else { continue };
            let time = tuner.time(&built)?;
            log(&entry, time);
            if time > best_us * MARGIN {
                continue;
            }
            let Some(time) = tuner.duel(&built, best_built.as_ref().unwrap_or(&default))? else {
                continue;
            };
            match tuner.verify(&built)? {
                Ok(()) => (best, best_built, best_us) = (choice, Some(built), time),
                Err(error) => {
                    outcome.faults.push((entry, format!("the result is wrong: {error:#}")))
                }
            }
        }
    }
    // Small gains over one another could all be luck, so the last winner meets the default again.
    if let Some(built) = best_built {
        outcome.winner = tuner.duel(&built, &default)?.map(|time| (entry_of(&best), time));
    }
    Ok(outcome)
}

/// The candidate stands alone, or a more specific entry could hide it. Only the subgroups stay as
/// they are, since they hold for all operations.
fn build(gpu: &Gpu, workload: &dyn Workload, candidate: ProfileEntry) -> Result<Built> {
    let entries = gpu.device().profile().entries().cloned();
    let subgroups = entries.filter(|entry| entry.to_string().starts_with("subgroups "));
    let profile = subgroups.chain([candidate]).fold(Profile::new(), Profile::with);
    workload.build(&gpu.with_profile(profile)?)
}

struct Tuner<'a> {
    gpu: &'a Gpu,
    workload: &'a dyn Workload,
    stopwatch: &'a mut Stopwatch,
}

impl Tuner<'_> {
    /// The median, in microseconds.
    fn time(&mut self, built: &Built) -> Result<f64> {
        let mut timed = Timed::new(self.gpu, self.workload, built, self.stopwatch);
        Ok(self.stopwatch.measure(&mut timed)?.median_us)
    }

    /// The candidate's median time, if it wins.
    fn duel(&mut self, candidate: &Built, rival: &Built) -> Result<Option<f64>> {
        let mut times = [0.0; DUEL_ROUNDS];
        for time in &mut times {
            *time = self.time(candidate)?;
            if *time > self.time(rival)? * MARGIN {
                return Ok(None);
            }
        }
        times.sort_by(f64::total_cmp);
        Ok(Some(times[DUEL_ROUNDS / 2]))
    }

    /// The inner error is a wrong result; the outer one ends the search.
    fn verify(&self, built: &Built) -> Result<Result<()>> {
        let Self { gpu, workload, .. } = *self;
        let run = || gpu.run(|job| workload.restore(job).and_then(|()| (built.record)(job)));
        // A check that passes spoils the result, so that the second sees only what its run wrote.
        run()?;
        if let Err(wrong) = workload.verify(gpu) {
            return Ok(Err(wrong));
        }
        run()?;
        Ok(workload.verify(gpu))
    }
}

impl Outcome {
    /// Counts a candidate by how its build went, and gives it if it can be timed.
    fn count(&mut self, entry: &ProfileEntry, built: Result<Built>) -> Option<Built> {
        match &built {
            Ok(_) => self.tried += 1,
            Err(error) => match error.downcast_ref() {
                Some(Error::InvalidProfile(_) | Error::LimitExceeded(_)) => self.illegal += 1,
                _ => self.faults.push((entry.clone(), format!("it does not build: {error:#}"))),
            },
        }
        built.ok()
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { default_us, tried, illegal, .. } = self;
        let end = if self.cut_short { ", then the time was spent" } else { "" };
        write!(f, "{default_us:.1} us; {tried} candidates tried, {illegal} illegal")?;
        write!(f, ", {} failed{end}; ", self.faults.len())?;
        match &self.winner {
            Some((entry, time)) => write!(f, "{time:.1} us with `{entry}`"),
            None => write!(f, "the default stays"),
        }
    }
}
