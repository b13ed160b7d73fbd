//! `vkprim selftest`

use std::io::{Write, stdout};
use std::time::Instant;

use anyhow::{Result, ensure};
use vkprim_suite::{Depth, Rig, Setup, bench};

use crate::device::Options;

#[derive(clap::Args)]
pub struct Args {
    /// Run only the cases with this in their name; commas separate alternatives
    filter: Option<String>,
    /// Stand in for another device: native, smallest, emulated32, emulated64, emulated128, large;
    /// or races, under scripts/with-race-detector
    #[arg(long, default_value = "native", value_parser = parse_setup)]
    setup: Setup,
    /// Leave out the longest inputs and sweeps; twice for the briefest run
    #[arg(long, action = clap::ArgAction::Count)]
    quick: u8,
    /// Run under the Vulkan validation layer
    #[arg(long)]
    validate: bool,
}

fn parse_setup(name: &str) -> Result<Setup, String> {
    let all = [&Setup::ALL[..], &[Setup::Races, Setup::Strided, Setup::Addressed]].concat();
    let names = Vec::from_iter(all.iter().map(|setup| setup.name()));
    let found = all.into_iter().find(|setup| setup.name() == name);
    found.ok_or_else(|| format!("use one of {}", names.join(", ")))
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let depth = [Depth::Full, Depth::Normal, Depth::Brief][usize::from(args.quick.min(2))];
    let filter = args.filter.as_deref().unwrap_or_default();
    let mut cases = vkprim_cases::cases();
    cases.retain(|case| case.depth <= depth && bench::matches(&case.name, filter));
    ensure!(!cases.is_empty(), "no case has `{filter}` in its name");

    let rig = Rig { gpu: args.setup.open(options.builder()?.validation(args.validate))?, depth };
    let (info, mut out, mut failed) = (rig.device().info(), stdout(), 0);
    writeln!(out, "{}, {}, setup {}", info.name, info.driver, args.setup.name())?;
    for case in &cases {
        let start = Instant::now();
        match (case.check)(&rig) {
            Ok(()) => {
                writeln!(out, "ok      {} ({:.1} s)", case.name, start.elapsed().as_secs_f64())?
            }
            Err(error) => {
                failed += 1;
                writeln!(out, "FAILED  {}: {error:#}", case.name)?;
            }
        }
    }
    writeln!(out, "{} passed, {failed} failed", cases.len() - failed)?;
    ensure!(failed == 0, "{failed} of {} cases failed", cases.len());
    Ok(())
}
