//! The benchmark and the tuner on a simulated GPU, which is five times slow after it has idled.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use vkprim::{Buffer, Commands, Error, Gpu, Grid, Kernel, ProfileEntry, Recorder, Span, testing};
use vkprim_suite::bench::{
    Benchmark, Built, Clock, Outcome, Prepared, Runs, Search, Stopwatch, Timed, Workload, tune,
};
use vkprim_suite::kernels::add;

const DISPATCH: Duration = Duration::from_millis(2);
const SLOWDOWN: u32 = 5;
/// The work that it takes to get back to full speed: far more than it takes for times to agree.
const WAKING: Duration = Duration::from_millis(400);
const DEFAULT_DISPATCHES: u32 = 10;

/// Commands run on the real device, for their results. Their times are made up: each dispatch takes
/// `DISPATCH`.
#[derive(Default)]
struct SimulatedGpu(Mutex<State>);

#[derive(Default)]
struct State {
    now: Duration,
    busy_since: Duration,
    /// The GPU also dozes off by itself at this time.
    next_doze: Option<Duration>,
    /// It never wakes, as if it had grown too hot.
    throttled: bool,
}

impl SimulatedGpu {
    fn idle(&self) {
        let mut state = self.0.lock().unwrap();
        state.now += Duration::from_millis(100);
        state.busy_since = state.now;
    }
}

impl Clock for SimulatedGpu {
    fn now(&self) -> Duration {
        self.0.lock().unwrap().now
    }

    fn submit(&self, commands: &mut Commands) -> vkprim::Result<Vec<Span>> {
        let (mut spans, mut state) = (commands.submit()?, self.0.lock().unwrap());
        let is_dispatch = |step: &&testing::Step| matches!(step, testing::Step::Dispatch { .. });
        let dispatches = testing::trace(commands).iter().filter(is_dispatch).count() / spans.len();
        for span in &mut spans {
            let now = state.now;
            if state.next_doze.take_if(|doze| now >= *doze).is_some() {
                state.busy_since = now;
            }
            let is_slow = state.throttled || now - state.busy_since < WAKING;
            span.time = DISPATCH * dispatches as u32 * if is_slow { SLOWDOWN } else { 1 };
            state.now += span.time;
        }
        Ok(spans)
    }
}

/// Adds 1 to a number, in as many dispatches as the profile's `first` and `second` add up to. The
/// GPU idles while it is built or checked.
struct Repeats {
    clock: Arc<SimulatedGpu>,
    source: Buffer<u32>,
    target: Buffer<u32>,
}

impl Workload for Repeats {
    fn items(&self) -> u64 {
        1
    }

    fn build(&self, gpu: &Gpu) -> Result<Built> {
        self.clock.idle();
        let (device, profile) = (gpu.device(), gpu.device().profile().to_string());
        let given = |name: &str| profile.split_whitespace().find_map(|w| w.strip_prefix(name));
        let dispatches = |name| given(name).map_or(DEFAULT_DISPATCHES / 2, |n| n.parse().unwrap());
        let (dispatches, amount) = match given("flaw=") {
            Some("illegal") => return Err(Error::InvalidProfile("too large".into()).into()),
            Some("compiler") => return Err(Error::OutOfHostMemory.into()),
            Some("wrong") => (1, 2),
            _ => (dispatches("first=") + dispatches("second="), 1),
        };
        let shader = add::shader(device, add::Variant {}, Default::default())?;
        let kernel = unsafe { Kernel::new(device, shader) }?;
        let (source, target) = (self.source.slice().bytes(), self.target.slice().bytes());
        let args = add::Args { source, target, len: 1, amount };
        let record = move |rec: &mut Recorder| {
            (0..dispatches).try_for_each(|_| {
                rec.compute_barrier();
                rec.dispatch(&kernel, &args, Grid::Linear(1))
            })
        };
        Ok(Built { cost: Default::default(), scratch_bytes: 0, record: Box::new(record) })
    }

    fn verify(&self, gpu: &Gpu) -> Result<()> {
        self.clock.idle();
        vkprim_suite::same("the sum", &gpu.read(self.target.slice())?, &[42])?;
        Ok(gpu.write(self.target.slice(), &[0])?)
    }
}

struct Bench {
    gpu: Gpu,
    clock: Arc<SimulatedGpu>,
    stopwatch: Stopwatch,
}

impl Bench {
    fn new() -> Self {
        let (gpu, clock) = (Gpu::new().unwrap(), Arc::new(SimulatedGpu::default()));
        Self { stopwatch: Stopwatch::calibrated(&gpu, clock.clone()).unwrap(), gpu, clock }
    }

    fn benchmark(&self) -> Benchmark {
        let clock = self.clock.clone();
        Benchmark::new("repeats", "1", move |gpu| {
            let (source, target) = (gpu.upload(&[41])?, gpu.upload(&[0])?);
            Ok(Repeats { clock: clock.clone(), source, target })
        })
    }

    /// The row's time in dispatches, and whether it is marked as doubtful.
    fn row(&mut self) -> (f64, bool) {
        let benchmark = self.benchmark();
        let prepared = Prepared::new(&self.gpu, &benchmark).unwrap();
        let row = prepared.measure(&mut self.stopwatch, None, false).unwrap();
        (in_dispatches(row.time.median_us), row.slow_clock)
    }

    fn tune(&mut self, budget: Duration, parameters: impl Fn(Search) -> Search) -> Outcome {
        let search = parameters(Search::new(ProfileEntry::new("sort"), self.benchmark()));
        tune(&self.gpu, &mut self.stopwatch, &search, budget, &mut |_, _| ()).unwrap()
    }
}

fn in_dispatches(micros: f64) -> f64 {
    micros / DISPATCH.as_micros() as f64
}

#[test]
fn a_benchmark_waits_for_the_gpu_to_wake() {
    let mut bench = Bench::new();
    assert_eq!(bench.row(), (f64::from(DEFAULT_DISPATCHES), false));

    // Without the stopwatch, runs agree with one another and are all wrong.
    let workload = (bench.benchmark().prepare)(&bench.gpu).unwrap();
    let built = workload.build(&bench.gpu).unwrap();
    let times = Timed::new(&bench.gpu, &*workload, &built, &bench.stopwatch).run(3).unwrap();
    assert_eq!(times, [DISPATCH * DEFAULT_DISPATCHES * SLOWDOWN; 3]);
}

#[test]
fn samples_are_taken_again_if_the_gpu_slows_among_them() {
    let mut bench = Bench::new();
    let workload = (bench.benchmark().prepare)(&bench.gpu).unwrap();
    let built = workload.build(&bench.gpu).unwrap();
    bench.stopwatch.warm_up().unwrap();
    // After the first run, the reference and two runs more.
    bench.clock.0.lock().unwrap().next_doze =
        Some(bench.clock.now() + 4 * DEFAULT_DISPATCHES * DISPATCH);
    let mut timed = Timed::new(&bench.gpu, &*workload, &built, &bench.stopwatch);
    let timing = bench.stopwatch.measure(&mut timed).unwrap();
    assert_eq!(in_dispatches(timing.max_us), f64::from(DEFAULT_DISPATCHES));
}

#[test]
fn a_row_is_marked_if_the_gpu_does_not_come_back() {
    let mut bench = Bench::new();
    bench.clock.0.lock().unwrap().throttled = true;
    assert_eq!(bench.row(), (f64::from(SLOWDOWN * DEFAULT_DISPATCHES), true));
}

#[test]
fn slower_candidates_never_beat_a_default_that_was_timed_after_compiling() {
    let outcome = Bench::new().tune(Duration::MAX / 2, |search| search.over("first", &[5, 6, 9]));
    assert_eq!(in_dispatches(outcome.default_us), f64::from(DEFAULT_DISPATCHES));
    assert_eq!((outcome.tried, outcome.winner, outcome.cut_short), (3, None, false));
}

#[test]
fn the_tuner_finds_the_fastest_right_entry_and_tells_faults_from_illegal_ones() {
    let outcome = Bench::new().tune(Duration::MAX / 2, |search| {
        let search = search.over("first", &[7, 2, 4]).over("second", &[3, 8]);
        search.over("flaw", &["illegal", "compiler", "wrong"])
    });
    let (entry, time) = outcome.winner.clone().unwrap();
    assert_eq!(entry, ProfileEntry::new("sort").set("first", 2).set("second", 3));
    assert_eq!(in_dispatches(time), 5.0);
    let fails = |flaw: &str, cause: &str| {
        let mut faults = outcome.faults.iter();
        faults.any(|(entry, why)| entry.to_string().contains(flaw) && why.contains(cause))
    };
    assert!(fails("flaw=compiler", "does not build") && fails("flaw=wrong", "result is wrong"));
    assert!(outcome.illegal > 0 && !fails("flaw=illegal", ""), "{outcome:?}");
}

#[test]
fn a_search_that_runs_out_of_time_says_so() {
    let values = Vec::from_iter(6..40);
    let outcome = Bench::new().tune(Duration::from_secs(2), |search| search.over("first", &values));
    assert!(outcome.cut_short && (1..values.len()).contains(&outcome.tried), "{outcome:?}");
    assert!(outcome.to_string().contains("the time was spent"));
}
