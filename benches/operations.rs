//! The benchmarks of `vkprim bench` under criterion: `cargo bench -- sort/pairs`.
//!
//! Times come from GPU timestamps on a warm GPU. After each benchmark its result is verified.

use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use vkprim::Gpu;
use vkprim_suite::bench::{Benchmark, Built, Timed, Workload, bandwidth};

struct Running {
    workload: Box<dyn Workload>,
    built: Built,
    timed: Timed,
}

impl Running {
    fn new(gpu: &Gpu, benchmark: &Benchmark) -> anyhow::Result<Self> {
        let workload = (benchmark.prepare)(gpu)?;
        let built = workload.build(gpu)?;
        let mut timed = Timed::new(gpu, &*workload, &built)?;
        timed.warm_up()?;
        Ok(Self { workload, built, timed })
    }

    /// The GPU time of `runs` runs.
    fn time(&mut self, runs: u64) -> Duration {
        let batches =
            std::iter::repeat_with(|| self.timed.submit().expect("the submission failed"));
        batches.flatten().take(runs as usize).sum()
    }

    /// Items and bytes per second.
    fn verified_rates(&mut self, gpu: &Gpu) -> anyhow::Result<(f64, f64)> {
        let seconds = self.timed.measure()?.median_us / 1e6;
        self.workload.verify(gpu)?;
        Ok((self.workload.items() as f64 / seconds, self.built.cost.data_bytes as f64 / seconds))
    }
}

fn main() -> anyhow::Result<()> {
    let gpu = Gpu::new()?;
    let benchmarks = vkprim_suite::benchmarks(gpu.device());
    let copy = benchmarks.iter().find(|b| b.series == bandwidth::COPY).expect("no copy benchmark");
    let (_, copy_rate) = Running::new(&gpu, copy)?.verified_rates(&gpu)?;
    let info = gpu.device().info();
    let note = if info.software { " (runs on the CPU: these are not GPU times)" } else { "" };
    println!("{}{note} copies {:.1} GB/s, read plus written", info.name, copy_rate / 1e9);

    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500))
        .configure_from_args();
    // Making a plan is the host's work, and this times the GPU's.
    for benchmark in benchmarks.iter().filter(|b| b.series != vkprim_suite::fft::PLAN) {
        // Made only if criterion's filter lets the benchmark run.
        let mut running = None;
        let mut group = criterion.benchmark_group(&benchmark.series);
        group.sampling_mode(SamplingMode::Flat).bench_function(&benchmark.size, |bencher| {
            let new =
                || Running::new(&gpu, benchmark).expect("the benchmark could not be prepared");
            let running = running.get_or_insert_with(new);
            bencher.iter_custom(|runs| running.time(runs));
        });
        group.finish();
        if let Some(mut running) = running {
            let (items, bytes) = running.verified_rates(&gpu)?;
            let fraction = bytes / copy_rate;
            println!(
                "{:24}verified; {:.1} million per second, {fraction:.2} of copy bandwidth\n",
                "",
                items / 1e6
            );
        }
    }
    criterion.final_summary();
    Ok(())
}
