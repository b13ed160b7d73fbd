//! The benchmarks of `vkprim bench` under criterion: `cargo bench -- sort/pairs`.
//!
//! Times come from GPU timestamps on a warm GPU. After each benchmark its result is verified.

use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use vkprim::Gpu;
use vkprim_suite::bench::{Benchmark, Built, Runs, Stopwatch, Timed, Workload, bandwidth};

/// Criterion may ask for thousands of runs, which go in batches of this many.
const RUNS_PER_BATCH: u64 = 64;

struct Running {
    workload: Box<dyn Workload>,
    built: Built,
}

impl Running {
    fn new(gpu: &Gpu, benchmark: &Benchmark) -> anyhow::Result<Self> {
        let workload = (benchmark.prepare)(gpu)?;
        Ok(Self { built: workload.build(gpu)?, workload })
    }

    /// The GPU time of `runs` runs.
    fn time(&self, gpu: &Gpu, stopwatch: &mut Stopwatch, runs: u64) -> anyhow::Result<Duration> {
        let mut timed = Timed::new(gpu, &*self.workload, &self.built, stopwatch);
        stopwatch.warm_up()?;
        let batch = |done: u64| timed.run((runs - done).min(RUNS_PER_BATCH) as usize);
        let batches = (0..runs).step_by(RUNS_PER_BATCH as usize).map(batch);
        batches.map(|times| Ok(times?.iter().sum::<Duration>())).sum()
    }

    /// Items and bytes per second.
    fn verified_rates(&self, gpu: &Gpu, stopwatch: &mut Stopwatch) -> anyhow::Result<(f64, f64)> {
        let mut timed = Timed::new(gpu, &*self.workload, &self.built, stopwatch);
        let seconds = stopwatch.measure(&mut timed)?.median_us / 1e6;
        self.workload.verify(gpu)?;
        Ok((self.workload.items() as f64 / seconds, self.built.cost.data_bytes as f64 / seconds))
    }
}

fn main() -> anyhow::Result<()> {
    let gpu = Gpu::new()?;
    let mut stopwatch = Stopwatch::new(&gpu)?;
    let benchmarks = vkprim_suite::benchmarks(gpu.device());
    let copy = benchmarks.iter().find(|b| b.series == bandwidth::COPY).expect("no copy benchmark");
    let (_, copy_rate) = Running::new(&gpu, copy)?.verified_rates(&gpu, &mut stopwatch)?;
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
            bencher.iter_custom(|runs| {
                running.time(&gpu, &mut stopwatch, runs).expect("a run failed")
            });
        });
        group.finish();
        if let Some(running) = running {
            let (items, bytes) = running.verified_rates(&gpu, &mut stopwatch)?;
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
