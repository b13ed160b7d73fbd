//! `vkprim tune`

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use vkprim_suite::bench;

use super::sizes::Sizes;
use crate::device::Options;
use crate::output::{self, Output};

#[derive(clap::Args)]
pub struct Args {
    /// Search only where the benchmark has this in its name; commas separate alternatives
    filter: Option<String>,
    /// The profile to write. It keeps the entries of --profile that nothing beats
    #[arg(short, value_name = "PROFILE")]
    output: PathBuf,
    /// The time to spend; a search that has begun a candidate finishes it
    #[arg(long, default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..))]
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
    let mut log = |outcome: bool, line: &str| {
        if outcome || args.verbose {
            eprintln!("{line}");
        }
    };
    let profile = bench::tune(&gpu, &searches, Duration::from_secs(args.seconds.into()), &mut log)?;
    let info = gpu.device().info();
    let write =
        |out: &mut dyn Write| Ok(write!(out, "# {}, {}\n{profile}", info.name, info.driver)?);
    output::write_all([Output::new(&args.output, write)])
}
