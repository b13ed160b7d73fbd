//! `vkprim bench`

use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use vkprim_suite::bench::{self, Peers, Timed, bandwidth};

use crate::device::Options;

#[derive(clap::Args)]
pub struct Args {
    /// Run only the benchmarks with this in their name; commas separate alternatives
    filter: Option<String>,
    /// A folder with the peers' driver programs, built from benches/peers
    #[arg(long, value_name = "DIR")]
    peers: Option<PathBuf>,
    /// Also time each dispatch
    #[arg(long)]
    kernels: bool,
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let gpu = options.open()?;
    let filter = args.filter.as_deref().unwrap_or_default();
    let mut all = vkprim_suite::benchmarks(gpu.device());
    ensure!(
        all.iter().any(|b| bench::matches(&b.name(), filter)),
        "no benchmark has `{filter}` in its name"
    );
    all.retain(|b| b.series == bandwidth::COPY || bench::matches(&b.name(), filter));

    let (info, mut out) = (gpu.device().info(), stdout());
    let (mut peers, mut copy_rate) = (Peers::new(args.peers.clone()), None);
    writeln!(out, "{}, {}", info.name, info.driver)?;
    for benchmark in all {
        let name = benchmark.name();
        let workload = &*(benchmark.prepare)(&gpu).context(name.clone())?;
        let built = workload.build(&gpu).context(name.clone())?;
        let mut timed = Timed::new(&gpu, workload, &built)?;
        let time = timed.measure()?.median_us;
        workload.verify(&gpu).context(name.clone())?;
        let rate = built.cost.data_bytes as f64 / time;
        let (items, fraction) =
            (workload.items() as f64 / time, rate / *copy_rate.get_or_insert(rate));
        write!(out, "{name:40} {time:10.1} us {items:9.1} M/s {fraction:5.2} of copy")?;
        for job in if peers.any() { workload.peers() } else { Vec::new() } {
            match peers.run(&job) {
                Ok(Some(peer)) => write!(
                    out,
                    "  {} {:.1} us {:.2}x",
                    job.peer,
                    peer.median_us,
                    peer.median_us / time
                )?,
                Ok(None) => write!(out, "  {} missing", job.peer)?,
                Err(error) => write!(out, "  {} failed: {error:#}", job.peer)?,
            }
        }
        writeln!(out)?;
        if args.kernels {
            let kernels = timed.kernels(&gpu, workload, &built)?;
            let kernels: Vec<_> =
                kernels.iter().map(|(name, us)| format!("{name} {us:.1}")).collect();
            writeln!(out, "    {}", kernels.join(", "))?;
        }
    }
    Ok(())
}
