//! Order-free sums whose weights are partitioned first.

use anyhow::{Context, Result, ensure};
use vkprim::Summation::OrderFree;
use vkprim::{Len, ProfileEntry, testing};
use vkprim_suite::bincount::trial::{Trial, mixed_values, spread_weights, wild_weights};
use vkprim_suite::bincount::twin;
use vkprim_suite::probe::{self, Probe};
use vkprim_suite::scan::numbers::Twin;
use vkprim_suite::{Case, Depth, Rig, barriers, same};

pub fn cases() -> Vec<Case> {
    let case = Case::in_group("bincount/partition");
    vec![
        case("f32_equals_its_twin", Depth::Brief, |rig| any_values::<f32>(rig, 1)),
        case("f64_equals_its_twin_in_rows", Depth::Normal, |rig| any_values::<f64>(rig, 3)),
        case("takes_under_a_quarter_atomic_per_weight", Depth::Normal, few_atomics),
    ]
}

/// More than fit the shared memory of any device, and no whole number of buckets.
const BINS: usize = 20_001;
const LEN: usize = 30_001;

/// With small buckets and tiles, so that short inputs have many pieces.
fn any_values<W: Twin>(rig: &Rig, rows: usize) -> Result<()> {
    let entry = ProfileEntry::new("bincount.partition").set("enabled", 1).set("bucket_bins", 64);
    let rig = &rig.tuned(entry.set("workgroup", 128).set("rows", 1).set("groups", 7))?;
    let trial = Trial { rows, accumulate: rows > 1, ..Trial::new(BINS).summation(OrderFree) };
    let (all, sums) = (rows * LEN, trial.summer::<W>(rig, rows * LEN)?);
    let weights = spread_weights::<W>(all, 0, 30);
    sums(&mixed_values(all, BINS), &weights, &[LEN, 0, 1, 1025, LEN + 1])?;
    let each = |value: fn(u32) -> u32| (0..all as u32).map(value).collect::<Vec<_>>();
    // Buckets of just one piece's length start where pieces do.
    sums(&each(|index| index / 1024 * 128), &weights, &[LEN]).context("aligned buckets")?;
    sums(&each(|_| BINS as u32 - 1), &weights, &[LEN]).context("all in the last bin")?;
    sums(&each(|_| BINS as u32), &weights, &[LEN]).context("all ignored")?;
    sums(&each(|index| index / 3 % BINS as u32), &wild_weights::<W>(all), &[LEN])
}

/// 2^26 weights in 2^20 bins. A software driver gets a 64th of both, and of the workgroups, which
/// leaves each piece as it would be.
fn few_atomics(rig: &Rig) -> Result<()> {
    let fits = rig.device().limits().max_binding_bytes >= 4 << 26;
    let shrink =
        if rig.depth == Depth::Full && fits && !rig.device().info().software { 0 } else { 6 };
    let (len, bins) = (1usize << (26 - shrink), 1usize << (20 - shrink));
    let entry = ProfileEntry::new("bincount.partition").set("pieces", 512 >> shrink);
    let probe = Probe::new(&rig.tuned(entry.set("groups", 1024 >> shrink))?)?;
    let (rig, mut rng) = (&probe.rig, fastrand::Rng::with_seed(3));
    let values: Vec<u32> = (0..len).map(|_| rng.u32(..bins as u32)).collect();
    let weights = spread_weights::<f32>(len, 0, 30);
    let bincount =
        Trial::new(bins).summation(OrderFree).builder(len).weights::<f32>().build(rig.device())?;
    let (on_device, sums) =
        ((rig.gpu.upload(&values)?, rig.gpu.upload(&weights)?), rig.gpu.buffer(bins as u64)?);
    let (ignored, scratch) = (rig.gpu.buffer(1)?, rig.gpu.scratch(bincount.scratch())?);
    let mut commands = rig.record(|rec| {
        let (values, weights, len) =
            (on_device.0.slice(), on_device.1.slice(), Len::Host(len as u64));
        bincount.record_weighted(
            rec,
            values,
            weights,
            sums.slice(),
            Some(ignored.slice()),
            len,
            scratch.slice(),
        )
    })?;
    commands.submit()?;
    let mut expected = vec![0.0; bins];
    twin::add(&mut expected, &values, &weights, OrderFree);
    same("sums", &rig.gpu.read(sums.slice())?, &expected)?;

    let (traffic, stated, chain) =
        (probe.take()?, bincount.cost(len as u64), testing::trace(&commands));
    let atomics: u64 = traffic.iter().map(|t| t.atomics).sum();
    ensure!(4 * atomics < len as u64, "{len} weights took {atomics} atomics");
    let moved = probe::bytes(&traffic, |_| true);
    let bounds = stated.data_bytes..=stated.data_bytes + stated.status_bytes;
    ensure!(bounds.contains(&moved), "{moved} bytes moved, beside {stated:?}");
    let dispatches = chain.iter().filter(|step| matches!(step, testing::Step::Dispatch { .. }));
    same("dispatches", &[dispatches.count() as u32], &[stated.dispatches])?;
    barriers::check_each_is_needed(chain)
}
