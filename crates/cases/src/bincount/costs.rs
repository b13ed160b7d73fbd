//! Cases for what a bincount costs.

use anyhow::{Result, ensure};
use vkprim::Summation::{InputOrder, OrderFree};
use vkprim::testing::{self, Step};
use vkprim::{Bincount, Cost, Len, ProfileEntry, Slice, Sort, Summation, TexelFormat, TexelMap};
use vkprim_suite::bincount::trial::{Trial, mixed_values};
use vkprim_suite::probe::{self, Probe, Traffic};
use vkprim_suite::scan::numbers::AnyLen;
use vkprim_suite::{Case, Depth, Rig, barriers, same};

use super::with_small_tiles;

pub fn cases() -> Vec<Case> {
    let case = |name, check: fn(&Rig) -> Result<()>| {
        Case::new(format!("bincount/cost/{name}"), Depth::Normal, check)
    };
    vec![
        case("is_as_stated_and_grows_with_length_plus_bins", is_as_stated),
        case("a_hot_bin_takes_a_few_atomics_per_tile", a_hot_bin),
        case("follows_a_device_length_not_the_capacity", follows_the_length),
        case("each_texel_is_read_once", each_texel_is_read_once),
    ]
}

/// No tile is smaller, where a workgroup may have 256 invocations.
const TILE: u64 = 1024;
const LEN: u64 = 40 * TILE + 1;
const ELEMENTS: [&str; 5] = ["values", "weights", "keys", "terms", "image"];
/// Counts, and the sums of either kind.
const METHODS: [Option<Summation>; 3] = [None, Some(OrderFree), Some(InputOrder)];

/// With the smallest tiles, which take the most atomics and the least time to compile.
fn probe_of(rig: &Rig) -> Result<Probe> {
    Probe::new(&with_small_tiles(rig)?)
}

struct Measured {
    stated: Cost,
    /// Of bincount's own kernels.
    traffic: Vec<Traffic>,
    chain: Vec<Step>,
}

/// Runs counts, or with a summation sums of ones, of the first `len` of `values`.
fn run(
    (probe, rig): (&Probe, &Rig),
    (bins, sums): (usize, Option<Summation>),
    values: Slice<u32>,
    (used, len): (u64, Len),
) -> Result<Measured> {
    let gpu = &rig.gpu;
    let trial = Trial::new(bins).summation(sums.unwrap_or_default());
    let (builder, weights) = (trial.builder(values.len() as usize), gpu.buffer(values.len())?);
    gpu.write(weights.slice().slice(..used)?, &vec![1.0f32; used as usize])?;
    let (output, ignored) = (gpu.buffer::<u32>(bins as u64)?, gpu.buffer(1)?);
    let (output, ignored) = (output.slice(), Some(ignored.slice()));
    let (stated, mut commands) = if sums.is_some() {
        let bincount = builder.weights::<f32>().build(rig.device())?;
        let (weights, scratch) = (weights.slice(), gpu.scratch(bincount.scratch())?);
        let (sums, scratch) = (output.cast(), scratch.slice());
        let commands = rig.record(|rec| {
            bincount.record_weighted(rec, values, weights, sums, ignored, len, scratch)
        })?;
        (bincount.cost(used), commands)
    } else {
        let bincount = builder.build(rig.device())?;
        let scratch = gpu.scratch(bincount.scratch())?;
        let commands =
            rig.record(|rec| bincount.record(rec, values, output, ignored, len, scratch.slice()))?;
        (bincount.cost(used), commands)
    };
    commands.submit()?;
    let mut traffic = probe.take()?;
    traffic.retain(|t| t.kernel.starts_with("bincount"));
    Ok(Measured { stated, traffic, chain: testing::trace(&commands).to_vec() })
}

/// Checks the barriers and the stated cost. Gives the traffic, and its share of the stated status.
fn measure(
    probe: &Probe,
    bins: usize,
    sums: Option<Summation>,
    values: &[u32],
) -> Result<(Vec<Traffic>, f64)> {
    let values = probe.rig.gpu.upload(values)?;
    let Measured { mut stated, traffic, chain } =
        run((probe, &probe.rig), (bins, sums), values.slice(), (LEN, Len::Host(LEN)))?;
    check_chain(&chain, stated.dispatches)?;

    // The sort has its own test of its cost.
    if sums == Some(InputOrder) {
        let sort = Sort::keys::<u32>().values::<u32>().bits(0..bins.next_power_of_two().ilog2());
        let sort = sort.max_len(LEN).build(probe.rig.device())?.cost(LEN);
        stated.data_bytes -= sort.data_bytes;
        stated.status_bytes -= sort.status_bytes;
    }
    // The workgroups that look for long runs read one key each, which is bookkeeping.
    let is_data = |t: &Traffic| {
        ELEMENTS.contains(&t.binding) && (t.kernel, t.binding) != ("bincount_long_runs", "keys")
    };
    same("data bytes", &[probe::bytes(&traffic, is_data)], &[stated.data_bytes])?;
    // No cost counts the length.
    let status = probe::bytes(&traffic, |t| !is_data(t) && t.binding != "total");
    ensure!(status <= stated.status_bytes, "{status} status bytes, over {stated:?}");
    Ok((traffic, status as f64 / stated.status_bytes as f64))
}

fn dispatches(chain: &[Step], prefix: &str) -> u32 {
    let named =
        |step: &&Step| matches!(step, Step::Dispatch { kernel, .. } if kernel.starts_with(prefix));
    chain.iter().filter(named).count() as u32
}

fn check_chain(chain: &[Step], stated: u32) -> Result<()> {
    // The barriers round the sort are its contract, even where its own happen to cover them.
    let foreign = |step: &Step| matches!(step, Step::Dispatch { kernel, .. } if !kernel.starts_with("bincount"));
    chain.split(foreign).try_for_each(barriers::check_each_is_needed)?;
    same("dispatches", &[dispatches(chain, "")], &[stated])
}

fn is_as_stated(rig: &Rig) -> Result<()> {
    let probe = probe_of(rig)?;
    for (sums, bins) in METHODS.into_iter().flat_map(|sums| [(sums, 200), (sums, 1 << 16)]) {
        // Values that are spread evenly take the most atomics. Ones fill only one limb of a sum.
        let spread: Vec<u32> = (0..LEN as u32).map(|index| index % bins as u32).collect();
        let least = if sums == Some(OrderFree) { 0.5 } else { 0.95 };
        for (values, least) in [(spread, least), (mixed_values(LEN as usize, bins), 0.0)] {
            let (traffic, share) = measure(&probe, bins, sums, &values)?;
            ensure!(share >= least, "{sums:?} in {bins} bins moved {share} of the stated status");
            let words = probe::bytes(&traffic, |_| true) / 4;
            ensure!(
                words < 10 * (LEN + bins as u64),
                "{sums:?} moved {words} words for {bins} bins"
            );
        }
    }
    Ok(())
}

fn a_hot_bin(rig: &Rig) -> Result<()> {
    let probe = probe_of(rig)?;
    // No two neighbours are equal, so only the private histogram can join them.
    let values: Vec<u32> = (0..LEN).map(|index| [77, u32::MAX][index as usize % 2]).collect();
    let tile = TILE * u64::from(rig.device().limits().max_invocations.min(256)) / 256;
    // In a tile: one for the bin and one for the ignored values, or for a sum two for the bin's
    // exponent and up to three for its limbs.
    for (sums, per_tile) in [(None, 2), (Some(OrderFree), 6)] {
        for bins in [1 << 8, 1 << 12, 1 << 16, 1 << 20] {
            let traffic = measure(&probe, bins, sums, &values)?.0;
            let atomics: u64 = traffic.iter().map(|t| t.atomics).sum();
            ensure!(
                (1..=per_tile * LEN.div_ceil(tile)).contains(&atomics),
                "{sums:?} took {atomics} atomics for {bins} bins"
            );
        }
    }
    Ok(())
}

/// Every invocation that is sized by the length reads it, so the traffic counts workgroups too.
fn follows_the_length(rig: &Rig) -> Result<()> {
    let probe = probe_of(rig)?;
    // Nothing here loops for long. One `short_run` with and without a cap saves compiling.
    let short_run = if rig.device().limits().loop_budget.is_some() { 4096 } else { 1024 };
    let entry = ProfileEntry::new("bincount.ordered").set("short_run", short_run);
    let uncapped = probe.rig.tuned(entry)?.limited(|limits| limits.loop_budget = None)?;
    let len = AnyLen::new(rig, 1000, true)?;
    let measure_in = |rig: &Rig, sums, capacity| {
        let values = rig.gpu.buffer(capacity)?;
        rig.gpu.write(values.slice().slice(..1000)?, &[7; 1000])?;
        let Measured { traffic, chain, .. } =
            run((&probe, rig), (200, sums), values.slice(), (1000, len.len))?;
        let moved = probe::bytes(&traffic, |t| t.kernel != "bincount_ordered_grids");
        anyhow::Ok((moved, dispatches(&chain, "bincount")))
    };
    let all = METHODS.map(|sums| (&uncapped, sums, 1 << 24));
    for (rig, sums, capacity) in all.into_iter().chain([(&probe.rig, Some(InputOrder), 1 << 20)]) {
        let (small, large) = (measure_in(rig, sums, 1000)?, measure_in(rig, sums, capacity)?);
        same("bytes moved in a large and a small capacity", &[large.0], &[small.0])?;
        let stretches = match (sums, rig.device().limits().loop_budget) {
            (Some(InputOrder), Some(_)) => capacity as u32 / 32_768,
            (Some(InputOrder), None) => (capacity as u32 >> 19).max(1),
            _ => 0,
        };
        same("dispatches", &[large.1], &[small.1 + stretches])?;
    }
    // A driver with no loop cap gets no more stretches than the profile allows.
    let hardware = rig.limited(|limits| limits.loop_budget = None)?;
    let hardware =
        hardware.tuned(vkprim::ProfileEntry::new("bincount.ordered").set("stretches", 4))?;
    let build = |len| {
        let bincount = Trial::new(256).builder(len).weights::<f32>().build(hardware.device())?;
        anyhow::Ok(bincount.cost(len as u64).dispatches)
    };
    same("dispatches", &[build(30_000_000)?], &[build(1 << 24)?])
}

fn each_texel_is_read_once(rig: &Rig) -> Result<()> {
    let probe = probe_of(rig)?;
    let (rig, size) = (&probe.rig, [70, 300]);
    // Greys, so that every tile adds to every bin.
    let texels: Vec<u32> = (0..70 * 300).map(|at| at * 37 % 256 * 0x01_01_01).collect();
    let image = rig.gpu.upload_image(TexelFormat::RGBA8_UNORM, size, &texels)?;
    let histogram = Bincount::floats(0.0..=1.0, 64).texture(TexelMap::Luminance).max_size(size);
    let histogram = histogram.build(rig.device())?;
    let (counts, ignored) = (rig.gpu.buffer(64)?, rig.gpu.buffer(1)?);
    let scratch = rig.scratch(histogram.scratch())?;
    let mut commands = rig.record(|rec| {
        histogram.record(rec, image.texture(), counts.slice(), Some(ignored.slice()), scratch.slice)
    })?;
    commands.submit()?;
    let (stated, traffic) = (histogram.cost(size), probe.take()?);
    check_chain(testing::trace(&commands), stated.dispatches)?;
    same("texel bytes", &[probe::bytes(&traffic, |t| t.binding == "image")], &[4 * 70 * 300])?;
    let status = probe::bytes(&traffic, |t| t.binding != "image");
    ensure!(
        (stated.status_bytes * 9 / 10..=stated.status_bytes).contains(&status),
        "{status} status bytes, not {stated:?}"
    );
    same("stated bytes", &[stated.data_bytes], &[4 * 70 * 300])
}
