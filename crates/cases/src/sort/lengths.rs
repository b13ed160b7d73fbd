//! The length chooses the strategy, the tile and the grids, on the host or on the device.

use anyhow::{Context, Result, ensure};
use vkprim::testing::Faults;
use vkprim::{Key, Len, ProfileEntry, testing};
use vkprim_suite::Depth::{Brief, Normal};
use vkprim_suite::probe::Probe;
use vkprim_suite::sort::keys::{Pattern, spanning};
use vkprim_suite::sort::operation::{Mode, Options, Placement};
use vkprim_suite::sort::twin::{Order, TwinKey};
use vkprim_suite::{Case, Rig, barriers, expect_error, same};

use super::trial::{Trial, forcing};

pub fn cases() -> Vec<Case> {
    vec![
        Case::new("sort/default/right_round_each_change_of_strategy", Brief, round_the_defaults),
        Case::new("sort/default/every_mode_round_tuned_bounds", Normal, round_tuned_bounds),
        Case::new("sort/default/short_inputs_take_two_dispatches", Brief, two_dispatches),
        Case::new("sort/one-sweep/each_ranking_in_half_and_full_tiles", Brief, rankings),
        Case::new("sort/one-sweep/dropped_passes_launch_nothing", Normal, dropped_passes),
    ]
}

/// The longest input that takes at most so many dispatches.
fn longest_with<K>(trial: &Trial<K>, dispatches: u32, max_len: usize) -> usize {
    let lens: Vec<u64> = (1..=max_len as u64).collect();
    lens.partition_point(|&len| (trial.operation.cost)(len).dispatches <= dispatches)
}

/// Sorts each of `bounds` keys and one more: by host lengths, and then by device lengths in one
/// recording, which go back and forth so that each strategy meets what the other has left.
fn check_round<K: Key + TwinKey>(trial: &Trial<K>, keys: &[K], bounds: &[usize]) -> Result<()> {
    let lens: Vec<usize> = bounds.iter().flat_map(|&bound| [bound, bound + 1]).collect();
    lens.iter().try_for_each(|&len| trial.check(&keys[..len], len % 3))?;
    let turns = lens.iter().flat_map(|&len| [len, keys.len()]).take(lens.len() + 2);
    let turns: Vec<usize> = turns.chain(lens.iter().rev().copied()).chain([0, 1]).collect();
    trial.check_device_lens(keys, 1, &turns)
}

fn round_the_defaults(rig: &Rig) -> Result<()> {
    const MAX_LEN: usize = 1 << 17;
    let order = Order { descending: true, ..Order::default() };
    let trial = Trial::<f32>::new(rig, Mode::Pairs32, order, MAX_LEN)?;
    let [one_tile, short] = [1, 2].map(|dispatches| longest_with(&trial, dispatches, MAX_LEN));
    ensure!(1024 <= one_tile && 16 * one_tile < short && short <= 1 << 16, "{one_tile}, {short}");
    // A short input has half tiles while they are at most seven.
    let keys = Pattern::Random.keys(short + 100);
    check_round(&trial, &keys, &[one_tile, 7 * (one_tile / 2), short])?;

    let (loaded, count) = (trial.load(&keys, 0)?, rig.guarded(&[0u32], 0)?);
    barriers::check_each_is_needed(testing::trace(
        &trial.record(&loaded, Len::Device(count.slice))?,
    ))
}

/// Small tiles and near bounds, with grids of their own for the passes, and stalled tiles.
fn round_tuned_bounds(rig: &Rig) -> Result<()> {
    const SHORT: usize = 1500;
    const HALF_TILES: usize = 2500;
    const LEN: usize = 3500;
    fn of<K: Key + TwinKey>(rig: &Rig, mode: Mode, options: Options) -> Result<()> {
        let trial = Trial::<K>::new(rig, mode, options, LEN)?;
        check_round(&trial, &Pattern::Random.keys(LEN), &[SHORT, HALF_TILES])?;
        // Ties and dropped passes, once by each strategy and tile.
        let around_zero = spanning(LEN, (1 << (K::BITS - 1)) - 1000, 2000);
        for keys in [Pattern::FewDistinct.keys(LEN), around_zero] {
            trial.check_device_lens(&keys, 1, &[SHORT, HALF_TILES, HALF_TILES + 1])?;
        }
        Ok(())
    }
    let workgroup = 2 * rig.device().limits().max_lanes.max(16);
    let entry = ProfileEntry::new("sort").set("workgroup", workgroup).set("keys", 5);
    let entry = entry.set("short_workgroup", workgroup).set("short_keys", 3);
    let entry = entry.set("short_up_to", SHORT).set("half_tiles_up_to", HALF_TILES);
    let rig = &rig.withholding(entry.set("skip_from", 0), 3)?;
    let apart = Options { placement: Placement::Apart, ..Options::default() };
    of::<u32>(rig, Mode::Keys, Options::default())?;
    of::<i32>(rig, Mode::Grade, Options::default())?;
    of::<f32>(rig, Mode::Grade, Order::default().within(-2.0f32, 1e-40).into())?;
    of::<vkprim::F16>(rig, Mode::Pairs32, Options::default())?;
    of::<i64>(rig, Mode::Pairs64, apart)
}

fn two_dispatches(rig: &Rig) -> Result<()> {
    const LEN: usize = 1 << 15;
    let (trial, count) =
        (Trial::<f32>::new(rig, Mode::Pairs32, Order::default(), 1 << 22)?, rig.guarded(&[0], 0)?);
    // The slices bound a device length.
    let loaded = trial.load(&vec![0.0; LEN], 0)?;
    for len in [Len::Host(LEN as u64), Len::Device(count.slice)] {
        let commands = trial.record(&loaded, len)?;
        let steps = testing::trace(&commands).iter();
        let dispatches = steps.filter(|step| matches!(step, testing::Step::Dispatch { .. }));
        same("dispatches", &[dispatches.count()], &[2])?;
    }
    let endless = rig.tuned(ProfileEntry::new("sort").set("short_up_to", 1 << 24))?;
    let trial = Trial::<f32>::new(&endless, Mode::Pairs32, Order::default(), 1 << 22);
    expect_error(trial, "a merge by ranks holds at most")
}

/// Every setup has one of them by default, so this is where the others meet its lanes.
fn rankings(rig: &Rig) -> Result<()> {
    const KEYS: usize = 3;
    let workgroup = (2 * rig.device().limits().max_lanes).clamp(64, 128) as usize;
    let tile = workgroup * KEYS;
    let faults = Faults { withhold_every: 7, reverse_atomics: true };
    for ranking in ["ballots", "masks", "atomics"] {
        let entry = forcing("one-sweep").set("ranking", ranking).set("spin", 2);
        let entry =
            entry.set("workgroup", workgroup.min(8 * rig.device().limits().min_lanes as usize));
        let entry = entry.set("keys", KEYS).set("half_tiles_up_to", 4 * tile);
        let rig = rig.tuned(entry.set("poll", 1).set("wide_poll", 3))?.faulty(faults);
        let trial = Trial::<u32>::new(&rig, Mode::Pairs32, Order::default(), 9 * tile)?;
        for pattern in [Pattern::Random, Pattern::FewDistinct] {
            let lens = [4 * tile, 4 * tile - 1, 4 * tile + 1, 9 * tile];
            let keys = pattern.keys(9 * tile);
            trial.check_device_lens(&keys, 1, &lens).with_context(|| format!("by {ranking}"))?;
        }
    }
    Ok(())
}

/// A workgroup that only returns still draws a ticket, so tickets count what was launched.
fn dropped_passes(rig: &Rig) -> Result<()> {
    let (probe, keys) = (Probe::new(rig)?, spanning::<i64>(20_000, (-1000i64).encoded(), 2000));
    let state_traffic = |skip_from: u32| {
        let rig = probe.rig.tuned(forcing("one-sweep").set("skip_from", skip_from))?;
        let trial = Trial::<i64>::new(&rig, Mode::Keys, Order::default(), keys.len())?;
        trial.check(&keys, 0)?;
        let traffic = probe.take()?;
        let of_sweeps = traffic.iter().filter(|t| t.kernel == "sweep" && t.binding == "state");
        anyhow::Ok(of_sweeps.map(|traffic| traffic.atomics).sum::<u64>())
    };
    let (launching_all, skipping) = (state_traffic(u32::MAX)?, state_traffic(0)?);
    ensure!(skipping > 0, "no ticket was counted");
    same(
        "the tickets of eight passes, and four times those of two",
        &[launching_all],
        &[4 * skipping],
    )
}
