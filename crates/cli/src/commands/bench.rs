//! `vkprim bench`

use std::io::{IsTerminal, Write, stderr, stdout};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use vkprim_suite::bench::{self, Peers, Prepared, Report, Stopwatch, bandwidth};

use super::peers::PeerFolder;
use super::sizes::Sizes;
use crate::device::Options;
use crate::input;
use crate::output::{self, Output};
use crate::report::{html, table};

#[derive(clap::Args)]
pub struct Args {
    /// Run only the benchmarks with this in their name; commas separate alternatives
    filter: Option<String>,
    /// Write the results as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write the results as a page with plots
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    peers: PeerFolder,
    #[command(flatten)]
    sizes: Sizes,
    /// Also time each dispatch
    #[arg(long)]
    kernels: bool,
    /// Compare this run with an older JSON report, or without a run, that with a newer one
    #[arg(long, num_args = 1..=2, value_names = ["OLD", "NEW"], action = clap::ArgAction::Set)]
    compare: Vec<PathBuf>,
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    args.json.iter().chain(&args.html).try_for_each(|path| output::check(path))?;
    let mut stored =
        args.compare.iter().map(|path| read(path).with_context(|| path.display().to_string()));
    let (old, new) = (stored.next().transpose()?, stored.next().transpose()?);
    let (report, failures) = match new {
        Some(new) => (new, 0),
        None => measure(args, options)?,
    };
    let json = args
        .json
        .iter()
        .map(|path| Output::new(path, |out| Ok(serde_json::to_writer_pretty(out, &report)?)));
    let html = args.html.iter().map(|path| Output::new(path, |out| html::write(out, &report)));
    output::write_all(json.chain(html))?;
    if let Some(old) = old {
        table::write_comparison(&mut stdout(), &old, &report)?;
    }
    ensure!(failures == 0, "{failures} benchmarks failed, and are not in the report");
    Ok(())
}

fn read(path: &Path) -> Result<Report> {
    Report::from_json(&input::read_text(path, u64::MAX)?)
}

/// The report, and the number of benchmarks that failed.
fn measure(args: &Args, options: &Options) -> Result<(Report, u32)> {
    let (folder, gpu) = (args.peers.find()?, options.open()?);
    let mut peers = Peers::new(folder, gpu.device().info());
    let filter = args.filter.as_deref().unwrap_or_default();
    let mut all = vkprim_suite::benchmarks(&args.sizes.bound(&gpu)?);
    ensure!(
        all.iter().any(|b| bench::matches(&b.name(), filter)),
        "no benchmark has `{filter}` in its name"
    );
    all.retain(|b| {
        [bandwidth::COPY, bandwidth::READ].contains(&&*b.series)
            || bench::matches(&b.name(), filter)
    });

    let (mut report, mut failures, mut out) = (Report::new(&gpu), 0, stdout());
    table::write_head(&mut out, &report)?;
    args.sizes.advise(&gpu);
    let mut stopwatch = Stopwatch::new(&gpu)?;
    for (index, benchmark) in all.iter().enumerate() {
        progress(&format!("[{}/{}] {}", index + 1, all.len(), benchmark.name()));
        let row = Prepared::new(&gpu, benchmark)
            .and_then(|prepared| prepared.measure(&mut stopwatch, Some(&mut peers), args.kernels));
        progress("");
        match row {
            Ok(row) => {
                report.rows.push(row.clone());
                table::write_row(&mut out, &report, &row)?;
            }
            Err(error) => {
                failures += 1;
                writeln!(out, "{} FAILED: {error:#}", benchmark.name())?;
            }
        }
    }
    table::write_summary(&mut out, &report)?;
    Ok((report, failures))
}

/// Replaces the terminal's last line.
fn progress(text: &str) {
    if stderr().is_terminal() {
        let _ = write!(stderr(), "\r{text:78}\r");
    }
}
