//! `vkprim survey`

use std::io::stdout;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};

use super::peers::PeerFolder;
use super::sizes::Sizes;
use crate::device::Options;
use crate::output;
use crate::survey::{Findings, Settings, Survey};

/// A step that is under way when the time is up gets this much longer.
const GRACE: Duration = Duration::from_secs(5);
const MOST_MINUTES: f64 = 24.0 * 60.0;
/// Longer inputs would take a software driver all the time.
const SOFTWARE_MIB: u32 = 1;

#[derive(clap::Args)]
pub struct Args {
    /// The folder for selftest.txt, profile.txt, report.json, report.html and kernels.json. They
    /// are rewritten after each step
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The time to spend; what matters most comes first
    #[arg(long, value_name = "N", default_value = "8", value_parser = parse_minutes)]
    minutes: Duration,
    #[command(flatten)]
    peers: PeerFolder,
    #[command(flatten)]
    sizes: Sizes,
}

fn parse_minutes(text: &str) -> Result<Duration, String> {
    let minutes =
        text.parse::<f64>().ok().filter(|&minutes| minutes > 0.0 && minutes <= MOST_MINUTES);
    let minutes = minutes.ok_or(format!("use a number above 0, up to {MOST_MINUTES}"))?;
    Ok(Duration::from_secs_f64(60.0 * minutes))
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let (start, peers, gpu) = (Instant::now(), args.peers.find()?, options.open()?);
    std::fs::create_dir_all(&args.folder)
        .with_context(|| format!("cannot create the folder {}", args.folder.display()))?;
    let settings = Settings {
        folder: args.folder.clone(),
        start,
        time: args.minutes,
        peers,
        max_mib: args.sizes.max_mib.or(gpu.device().info().software.then_some(SOFTWARE_MIB)),
        options: options.clone(),
    };
    let findings = Arc::new(Findings::new(&settings, &gpu)?);

    // On a thread of its own, since a compiler or a hung GPU cannot be interrupted.
    let (sender, ended) = mpsc::channel();
    let shared = findings.clone();
    std::thread::spawn(move || sender.send(Survey::run(settings, gpu, shared)));
    match ended.recv_timeout((args.minutes + GRACE).saturating_sub(start.elapsed())) {
        Ok(result) => conclude(&findings, result),
        Err(mpsc::RecvTimeoutError::Disconnected) => {
            conclude(&findings, Err(anyhow!("the survey panicked")))
        }
        Err(mpsc::RecvTimeoutError::Timeout) => {
            findings.say("the time is up, and the steps that are still running are abandoned");
            exit_at_once(conclude(&findings, Ok(())))
        }
    }
}

fn conclude(findings: &Findings, result: Result<()>) -> Result<()> {
    let failures = findings.close(&mut stdout())?;
    result?;
    ensure!(failures == 0, "{failures} steps failed");
    Ok(())
}

/// A plain exit would tear the driver down under the thread that is still inside it.
fn exit_at_once(result: Result<()>) -> ! {
    if let Err(error) = &result {
        output::warn(format_args!("{error:#}"));
    }
    // SAFETY: it only ends the process. The files are whole, and the output is flushed.
    unsafe { libc::_exit(result.is_err().into()) }
}
