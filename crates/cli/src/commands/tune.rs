//! `vkprim tune`

use std::io::{Write, stderr};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use vkprim::ProfileEntry;
use vkprim_suite::bench::{self, Stopwatch};

use super::sizes::Sizes;
use crate::device::Options;
use crate::output::{self, Output};
use crate::report;

#[derive(clap::Args)]
pub struct Args {
    /// Search only where the benchmark has this in its name; commas separate alternatives
    filter: Option<String>,
    /// The profile to write. It keeps the entries of --profile that nothing beats
    #[arg(short, value_name = "PROFILE")]
    output: PathBuf,
    /// The time to spend; a search that has begun a candidate finishes it
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
    #[command(flatten)]
    sizes: Sizes,
    /// Print the time of every candidate
    #[arg(long)]
    verbose: bool,
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    output::check(&args.output)?;
    let gpu = options.open()?;
    let filter = args.filter.as_deref().unwrap_or_default();
    let mut searches = vkprim_suite::searches(&args.sizes.bound(&gpu)?);
    searches.retain(|search| bench::matches(&search.benchmark.name(), filter));
    ensure!(!searches.is_empty(), "no search has `{filter}` in its name");

    args.sizes.advise(&gpu);
    let searches =
        bench::in_turns(searches, |search| bench::operation(&search.benchmark.series).to_owned());
    let (mut stopwatch, mut profile) = (Stopwatch::new(&gpu)?, gpu.device().profile().clone());
    let (end, mut faults) = (Instant::now() + Duration::from_secs(args.seconds.into()), 0);
    for (index, search) in searches.iter().enumerate() {
        // The profile matters more than a line that cannot be written.
        let say = |line: String| drop(writeln!(stderr(), "{}: {line}", search.benchmark.name()));
        let share =
            bench::share(end.saturating_duration_since(Instant::now()), searches.len() - index);
        if share.is_zero() {
            say("skipped, the time is spent".into());
            continue;
        }
        let mut log = |entry: &ProfileEntry, time: f64| {
            if args.verbose {
                say(format!("{time:.1} us  {entry}"));
            }
        };
        let tuned = gpu.with_profile(profile.clone())?;
        let outcome = bench::tune(&tuned, &mut stopwatch, search, share, &mut log)?;
        outcome.faults.iter().for_each(|(entry, why)| say(format!("rejected `{entry}`: {why}")));
        say(outcome.to_string());
        faults += outcome.faults.len();
        profile =
            outcome.winner.into_iter().fold(profile, |profile, (entry, _)| profile.with(entry));
    }
    let text = report::profile_text(gpu.device().info(), &profile);
    output::write_all([Output::new(&args.output, |out| Ok(out.write_all(text.as_bytes())?))])?;
    if faults > 0 {
        output::warn(format_args!("{faults} candidates failed, and are not in the profile"));
    }
    Ok(())
}
