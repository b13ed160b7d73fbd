//! The stated cost against what the kernels count, and against the design's figures.

use anyhow::{Result, ensure};
use vkprim::testing::{self, Step};
use vkprim::{Key, Len};
use vkprim_suite::Depth::{Brief, Normal};
use vkprim_suite::probe::{self, Probe, Traffic};
use vkprim_suite::sort::keys::Pattern;
use vkprim_suite::sort::operation::{Mode, Operation};
use vkprim_suite::sort::twin::{Order, TwinKey};
use vkprim_suite::{Case, Rig, barriers, same};

use super::trial::{STRATEGIES, TILED, Trial, capacity, forced, forcing};

pub fn cases() -> Vec<Case> {
    let mut all = forced("cost_is_what_the_kernels_count", Normal, &STRATEGIES, counted);
    all.extend(forced("work_follows_the_device_length", Normal, &TILED, follows_length));
    all.extend(forced("each_barrier_is_needed", Brief, &TILED, each_barrier));
    all.push(Case::new("sort/default/cost_and_scratch_meet_the_design", Brief, design_figures));
    all
}

/// The leading key, and the keys that a merge by ranks searches, are read again and again from the
/// cache.
pub fn is_data(traffic: &Traffic) -> bool {
    let name = traffic.binding;
    !["leading_keys", "searched_keys"].contains(&name)
        && (name.ends_with("_keys") || name.ends_with("_values"))
}

fn counted(rig: &Rig, strategy: &str) -> Result<()> {
    fn of<K: Key + TwinKey>(probe: &Probe, strategy: &str, mode: Mode, bits: u32) -> Result<()> {
        // Whole tiles: a short one reads its last key again in place of padding.
        let workgroup = probe.rig.device().limits().max_lanes.max(32);
        let rig = probe.rig.tuned(forcing(strategy).set("workgroup", workgroup).set("keys", 5))?;
        let len = 5 * workgroup as usize * if strategy == "one-workgroup" { 1 } else { 6 };
        let trial = Trial::<K>::new(
            &rig,
            mode,
            Order { descending: false, bits: Some(0..bits), range: None },
            len,
        )?;
        let loaded = trial.load(&Pattern::Random.keys(len), 0)?;
        let mut commands = trial.record(&loaded, Len::Host(len as u64))?;
        commands.submit()?;
        trial.verify(&loaded, len)?;

        let (cost, traffic) = ((trial.operation.cost)(len as u64), probe.take()?);
        let dispatches =
            testing::trace(&commands).iter().filter(|s| matches!(s, Step::Dispatch { .. }));
        same("dispatches", &[dispatches.count() as u32], &[cost.dispatches])?;
        let (data, status) =
            (probe::bytes(&traffic, is_data), probe::bytes(&traffic, |t| !is_data(t)));
        // A tile that finds its predecessor slow counts that one's keys itself, and polls again.
        let recounts = traffic.iter().filter(|t| t.kernel == "sweep" && t.binding == "source_keys");
        let recounts = recounts.map(|t| 4 * t.loaded).sum::<u64>();
        let sweeps = cost.dispatches.saturating_sub(2);
        let recounts = recounts.saturating_sub((len * size_of::<K>()) as u64 * u64::from(sweeps));
        let polls = probe::bytes(&traffic, |t| t.kernel == "sweep" && t.binding == "status");
        let what =
            format!("{mode:?} of {bits} bits states {cost:?}, and counts {data} and {status}");
        ensure!(
            data - recounts == cost.data_bytes
                && recounts % (len * size_of::<K>() / 6).max(1) as u64 == 0,
            "{what}"
        );
        // Besides the stated status, each invocation reads the length, and in a histogram the first
        // key.
        let lengths = 4 * u64::from(cost.dispatches + 2) * 6 * u64::from(workgroup.max(256));
        ensure!(
            (cost.status_bytes..=cost.status_bytes + polls + lengths).contains(&status),
            "{what}"
        );
        Ok(())
    }
    let probe = Probe::new(rig)?;
    for (mode, bits) in [
        (Mode::Keys, 32),
        (Mode::Pairs32, 32),
        (Mode::Pairs32, 20),
        (Mode::Grade, 32),
        (Mode::Grade, 5),
    ] {
        of::<u32>(&probe, strategy, mode, bits)?;
    }
    of::<u64>(&probe, strategy, Mode::Pairs64, 64)
}

fn follows_length(rig: &Rig, _: &str) -> Result<()> {
    let probe = Probe::new(rig)?;
    let traffic_of = |capacity: usize| {
        let trial = Trial::<u32>::new(&probe.rig, Mode::Pairs32, Order::default(), 1 << 20)?;
        trial.check_device_lens(&Pattern::Random.keys(capacity), 0, &[1000])?;
        anyhow::Ok((probe::bytes(&probe.take()?, |_| true), (trial.operation.cost)(1 << 20)))
    };
    // Both are large enough that three-step scans its counts in several dispatches.
    let ((small, _), (large, full)) = (traffic_of(1 << 18)?, traffic_of(1 << 20)?);
    same("bytes moved in a large and a small capacity", &[large], &[small])?;
    ensure!(large < full.data_bytes / 100, "1000 keys moved {large} bytes, and 2^20 move {full:?}");
    Ok(())
}

fn each_barrier(rig: &Rig, strategy: &str) -> Result<()> {
    let (most, count) = (capacity::<u32>(strategy), rig.guarded(&[5u32], 0)?);
    for (mode, bits) in [(Mode::Pairs32, 0..24), (Mode::Grade, 0..32), (Mode::Grade, 0..0)] {
        let trial = Trial::<u32>::new(
            rig,
            mode,
            Order { descending: false, bits: Some(bits), range: None },
            most,
        )?;
        let loaded = trial.load(&vec![0; most], 0)?;
        // With a device length, accumulate's own first barrier would stand in for the one before
        // it.
        let lens = [Len::Host(most as u64), Len::Device(count.slice)];
        for len in lens.into_iter().take(if strategy == "three-step" { 1 } else { 2 }) {
            barriers::check_each_is_needed(testing::trace(&trial.record(&loaded, len)?))?;
        }
    }
    Ok(())
}

fn design_figures(rig: &Rig) -> Result<()> {
    let build = |mode, len| Operation::<u32>::new(rig.device(), mode, &Default::default(), len);
    for (mode, words, data_bytes, scratch_ratio) in [
        (Mode::Keys, 9, 4, 1.3),
        (Mode::Pairs32, 17, 8, 1.3),
        (Mode::Pairs64, 25, 12, 1.3),
        (Mode::Grade, 13, 4, 3.3),
    ] {
        same("dispatches for 2,048 keys", &[(build(mode, 2048)?.cost)(2048).dispatches], &[1])?;
        for len in [1 << 20, (1 << 22) + 1, 1 << 24] {
            let operation = build(mode, len)?;
            same("bytes", &[(operation.cost)(len as u64).data_bytes], &[4 * words * len as u64])?;
            let ratio = operation.scratch.size as f64 / (data_bytes * len) as f64;
            ensure!(
                ratio <= scratch_ratio,
                "{mode:?} of {len} takes {ratio} times its data in scratch"
            );
        }
    }
    Ok(())
}
