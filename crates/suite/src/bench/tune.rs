//! Searches for the fastest tuning that gives right results.

use std::time::{Duration, Instant};

use anyhow::Result;
use vkprim::{Gpu, Profile, ProfileEntry};

use super::{Benchmark, Built, Timed, Workload};

/// A candidate must be this much faster than the best so far to take its place.
const MARGIN: f64 = 0.995;

/// The candidates for one profile entry, and the benchmark that ranks them.
pub struct Search {
    pub benchmark: Benchmark,
    /// All for one class and length bound. Those that are illegal for the device are skipped.
    pub candidates: Vec<ProfileEntry>,
}

/// `base` with every combination of the parameters' values.
pub fn combinations(base: &ProfileEntry, parameters: &[(&str, &[u32])]) -> Vec<ProfileEntry> {
    parameters.iter().fold(vec![base.clone()], |entries, &(name, values)| {
        let with =
            |entry: ProfileEntry| values.iter().map(move |value| entry.clone().set(name, value));
        entries.into_iter().flat_map(with).collect()
    })
}

/// The profile of `gpu` with the winner of each search that beats it. `log` gets a line for each
/// candidate (`false`) and for each search's outcome (`true`).
pub fn tune(
    gpu: &Gpu,
    searches: &[Search],
    budget: Duration,
    log: &mut dyn FnMut(bool, &str),
) -> Result<Profile> {
    let (start, mut profile) = (Instant::now(), gpu.device().profile().clone());
    for (index, search) in searches.iter().enumerate() {
        let share = budget.saturating_sub(start.elapsed()) / (searches.len() - index) as u32;
        if share.is_zero() {
            log(true, &format!("{}: skipped, the time is spent", search.benchmark.name()));
        } else if let Some(winner) = run(&gpu.with_profile(profile.clone())?, search, share, log)? {
            profile = profile.with(winner);
        }
    }
    Ok(profile)
}

fn run(
    gpu: &Gpu,
    search: &Search,
    budget: Duration,
    log: &mut dyn FnMut(bool, &str),
) -> Result<Option<ProfileEntry>> {
    let (start, name) = (Instant::now(), search.benchmark.name());
    let workload = &*(search.benchmark.prepare)(gpu)?;
    let default = workload.build(gpu)?;
    let mut reference = Timed::new(gpu, workload, &default)?;
    let default_us = reference.measure()?.median_us;

    // In a fixed random order, so that a short budget still samples the whole space.
    let mut candidates: Vec<_> = search.candidates.iter().collect();
    fastrand::Rng::with_seed(0).shuffle(&mut candidates);
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let (mut best, mut best_ratio, mut tried) = (None, 1.0, 0);
    for batch in candidates.chunks(threads).take_while(|_| start.elapsed() < budget) {
        let built = build_all(gpu, workload, batch);
        // The GPU idled while compiling. Ranking by the ratio to a fresh time of the default also
        // cancels any drift of its clock.
        let reference_us = reference.measure()?.median_us;
        for (entry, built) in batch.iter().zip(built) {
            let Ok(built) = built else { continue };
            tried += 1;
            let time = Timed::new(gpu, workload, &built)?.measure()?.median_us;
            log(false, &format!("{name} {time:.1} us  {entry}"));
            if time / reference_us < best_ratio * MARGIN {
                match verify(gpu, workload, &built) {
                    Ok(()) => (best, best_ratio) = (Some((*entry).clone()), time / reference_us),
                    Err(error) => log(true, &format!("{name}: rejected `{entry}`: {error:#}")),
                }
            }
        }
    }
    let outcome = best.as_ref().map_or("the default stays".to_owned(), |entry| {
        format!("{:.1} us with `{entry}`", default_us * best_ratio)
    });
    log(true, &format!("{name}: {default_us:.1} us; of {tried} candidates, {outcome}"));
    Ok(best)
}

/// The first check spoils whatever another candidate left, so that the second sees this one alone.
fn verify(gpu: &Gpu, workload: &dyn Workload, built: &Built) -> Result<()> {
    workload.verify(gpu)?;
    gpu.run(|job| workload.restore(job).and_then(|()| (built.record)(job)))?;
    workload.verify(gpu)
}

fn build_all(gpu: &Gpu, workload: &dyn Workload, entries: &[&ProfileEntry]) -> Vec<Result<Built>> {
    // The candidate stands alone, or a more specific entry could hide it.
    let build = |entry: &ProfileEntry| {
        workload.build(&gpu.with_profile(Profile::new().with(entry.clone()))?)
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = entries.iter().map(|entry| scope.spawn(|| build(entry))).collect();
        let join = |thread: std::thread::ScopedJoinHandle<_>| {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        threads.into_iter().map(join).collect()
    })
}
