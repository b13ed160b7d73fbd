//! Cases for what a bincount costs.

use anyhow::{Result, ensure};
use vkprim::{Bincount, Len, Sort, Summation, TexelFormat, TexelMap, testing};

use super::trial::{Trial, mixed_values};
use crate::probe::{self, Probe, Traffic};
use crate::{Case, Depth, Rig, barriers, same};

pub fn cases() -> Vec<Case> {
    let case = |name, check: fn(&Rig) -> Result<()>| {
        Case::new(format!("bincount/cost/{name}"), Depth::Normal, check)
    };
    vec![
        case("is_as_stated_and_grows_with_length_plus_bins", is_as_stated),
        case("a_hot_bin_takes_a_few_atomics_per_tile", a_hot_bin),
        case("each_texel_is_read_once", each_texel_is_read_once),
    ]
}

/// No tile is smaller.
const TILE: u64 = 1024;
const LEN: u64 = 40 * TILE + 1;
const ELEMENTS: [&str; 5] = ["values", "weights", "keys", "terms", "image"];

/// Runs counts, or with a summation sums of ones, and checks the barriers and the stated cost.
fn measure(
    probe: &Probe,
    bins: usize,
    sums: Option<Summation>,
    values: &[u32],
) -> Result<Vec<Traffic>> {
    let (rig, len) = (&probe.rig, Len::Host(LEN));
    let builder = Trial::new(bins).summation(sums.unwrap_or_default()).builder(values.len());
    let (values, weights) = (rig.gpu.upload(values)?, rig.gpu.upload(&[1.0f32; LEN as usize])?);
    let (output, ignored) = (rig.gpu.buffer::<u32>(bins as u64)?, rig.gpu.buffer(1)?);
    let (values, output, ignored) = (values.slice(), output.slice(), Some(ignored.slice()));
    let (mut stated, mut commands) = if sums.is_some() {
        let bincount = builder.weights::<f32>().build(rig.device())?;
        let (weights, scratch) = (weights.slice(), rig.scratch(bincount.scratch())?);
        let commands = rig.record(|rec| {
            bincount.record_weighted(
                rec,
                values,
                weights,
                output.cast(),
                ignored,
                len,
                scratch.slice,
            )
        })?;
        (bincount.cost(LEN), commands)
    } else {
        let bincount = builder.build(rig.device())?;
        let scratch = rig.scratch(bincount.scratch())?;
        let commands =
            rig.record(|rec| bincount.record(rec, values, output, ignored, len, scratch.slice))?;
        (bincount.cost(LEN), commands)
    };
    commands.submit()?;
    check_chain(testing::trace(&commands), stated.dispatches)?;

    // The sort has its own test of its cost.
    if sums == Some(Summation::InputOrder) {
        let sort = Sort::keys::<u32>().values::<u32>().bits(0..bins.next_power_of_two().ilog2());
        let sort = sort.max_len(LEN).build(rig.device())?.cost(LEN);
        stated.data_bytes -= sort.data_bytes;
        stated.status_bytes -= sort.status_bytes;
    }
    let mut traffic = probe.take()?;
    traffic.retain(|t| t.kernel.starts_with("bincount"));
    // The workgroups that look for long runs read one key each, which is bookkeeping.
    let is_data = |t: &Traffic| {
        ELEMENTS.contains(&t.binding) && (t.kernel, t.binding) != ("bincount_long_runs", "keys")
    };
    same("data bytes", &[probe::bytes(&traffic, is_data)], &[stated.data_bytes])?;
    let status = probe::bytes(&traffic, |t| !is_data(t));
    let most = stated.status_bytes + 16 * LEN;
    ensure!(
        (stated.status_bytes..=most).contains(&status),
        "{status} status bytes, not {stated:?}"
    );
    Ok(traffic)
}

fn check_chain(chain: &[testing::Step], dispatches: u32) -> Result<()> {
    // The barriers round the sort are its contract, even where its own happen to cover them.
    let foreign = |step: &testing::Step| matches!(step, testing::Step::Dispatch { kernel, .. } if !kernel.starts_with("bincount"));
    chain.split(foreign).try_for_each(barriers::check_each_is_needed)?;
    let recorded = chain.iter().filter(|step| matches!(step, testing::Step::Dispatch { .. }));
    same("dispatches", &[recorded.count() as u32], &[dispatches])
}

fn is_as_stated(rig: &Rig) -> Result<()> {
    let probe = Probe::new(rig)?;
    for sums in [None, Some(Summation::OrderFree), Some(Summation::InputOrder)] {
        for bins in [200, 1 << 16] {
            let traffic = measure(&probe, bins, sums, &mixed_values(LEN as usize, bins))?;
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
    let probe = Probe::new(rig)?;
    // No two neighbours are equal, so only the private histogram can join them.
    let values: Vec<u32> = (0..LEN).map(|index| [77, u32::MAX][index as usize % 2]).collect();
    for sums in [None, Some(Summation::OrderFree)] {
        for bins in [200, 1 << 16] {
            let atomics: u64 =
                measure(&probe, bins, sums, &values)?.iter().map(|t| t.atomics).sum();
            ensure!(atomics <= 6 * LEN.div_ceil(TILE), "{sums:?} took {atomics} for {bins} bins");
        }
    }
    Ok(())
}

fn each_texel_is_read_once(rig: &Rig) -> Result<()> {
    let probe = Probe::new(rig)?;
    let (rig, size) = (&probe.rig, [70, 300]);
    let image = rig.gpu.upload_image(TexelFormat::RGBA8_UNORM, size, &[0u32; 70 * 300])?;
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
    let plain = traffic.iter().map(|t| 4 * (t.loaded + t.stored)).sum::<u64>();
    same("bytes", &[plain], &[stated.data_bytes + stated.status_bytes])
}
