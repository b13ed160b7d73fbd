//! Every strategy against the twin, over types, lengths, patterns, orders and bit ranges.

use anyhow::{Context, Result};
use vkprim::Key;
use vkprim::testing::Faults;
use vkprim_suite::Depth::{Brief, Full, Normal};
use vkprim_suite::sort::keys::Pattern;
use vkprim_suite::sort::operation::Mode;
use vkprim_suite::sort::twin::{Order, TwinKey, gather};
use vkprim_suite::{Case, Rig, same};

use super::trial::{STRATEGIES, TILED, Trial, capacity, forced, forcing, tile};

pub fn cases() -> Vec<Case> {
    let mut all = Vec::new();
    let mut add =
        |name, depth, strategies, check| all.extend(forced(name, depth, strategies, check));
    add("pairs_at_every_boundary", Brief, &STRATEGIES, |rig, s| {
        boundaries::<f32>(rig, s, Mode::Pairs32)
    });
    add("grade_at_every_boundary", Brief, &STRATEGIES, |rig, s| {
        boundaries::<i32>(rig, s, Mode::Grade)
    });
    add("keys_at_every_boundary", Brief, &STRATEGIES, |rig, s| {
        boundaries::<u32>(rig, s, Mode::Keys)
    });
    add("wide_pairs_at_every_boundary", Brief, &STRATEGIES, |rig, s| {
        boundaries::<f64>(rig, s, Mode::Pairs64)
    });
    add("every_type_mode_and_direction", Normal, &STRATEGIES, every_type);
    add("any_bit_range", Normal, &STRATEGIES, bit_ranges);
    add("misordered_atomics_are_caught", Normal, &STRATEGIES, misordered_atomics);
    add("stalled_tiles_are_counted_by_others", Brief, &["one-sweep"], stalled_tiles);
    add("a_million_pairs", Normal, &TILED, |rig, _| {
        long::<f32>(rig, Mode::Pairs32, 1_000_003, &[Pattern::Random])
    });
    add("past_2_to_the_24", Full, &TILED, past_2_to_the_24);
    all.push(Case::new("sort/default/every_size_class", Normal, every_size_class));
    all.push(Case::new("sort/default/narrow_keys_through_slices", Normal, narrow_keys));
    all
}

fn boundaries<K: Key + TwinKey>(rig: &Rig, strategy: &str, mode: Mode) -> Result<()> {
    let most = capacity::<K>(strategy);
    let order = Order { descending: mode == Mode::Pairs32, bits: None, range: None };
    let trial = Trial::<K>::new(rig, mode, order, most)?;
    let tile = tile(&trial.operation, most).min(most / 2 - 1);
    let mut lens = vec![0, 1, 2, 33, 256, tile - 1, tile, tile + 1, 2 * tile + 1];
    if rig.depth > Brief {
        lens.extend([3, 31, 32, 63, 64, 65, 127, 128, 129, 255, 257, 2 * tile - 1, 2 * tile, most]);
    }
    for (index, &len) in lens.iter().enumerate() {
        trial.check(&Pattern::Random.keys(len), index)?;
    }
    let several = most.min(3 * tile + 7);
    for pattern in Pattern::ALL {
        trial.check(&pattern.keys(several), 1).with_context(|| format!("{pattern:?}"))?;
    }
    let lens = [several, 0, 1, tile + 1, several + 1, u32::MAX as usize];
    trial.check_device_lens(&Pattern::Random.keys(several), 5, &lens)
}

fn every_type(rig: &Rig, strategy: &str) -> Result<()> {
    fn of<K: Key + TwinKey>(rig: &Rig, strategy: &str) -> Result<()> {
        let most = capacity::<K>(strategy);
        for (mode, descending) in
            Mode::ALL.into_iter().flat_map(|mode| [(mode, false), (mode, true)])
        {
            let trial =
                Trial::<K>::new(rig, mode, Order { descending, bits: None, range: None }, most)?;
            for pattern in [Pattern::Random, Pattern::FewDistinct] {
                trial.check(&pattern.keys(most.min(9001)), 1)?;
            }
        }
        Ok(())
    }
    let types = [of::<u32>, of::<i32>, of::<f32>, of::<u64>, of::<i64>, of::<f64>];
    types.iter().try_for_each(|check| check(rig, strategy))
}

fn bit_ranges(rig: &Rig, strategy: &str) -> Result<()> {
    fn of<K: Key + TwinKey>(
        rig: &Rig,
        strategy: &str,
        ranges: &[std::ops::Range<u32>],
    ) -> Result<()> {
        let most = capacity::<K>(strategy);
        for (index, bits) in ranges.iter().enumerate() {
            for mode in [Mode::Keys, Mode::Pairs32, Mode::Grade] {
                let order =
                    Order { descending: index % 2 == 1, bits: Some(bits.clone()), range: None };
                let (trial, keys) = (
                    Trial::<K>::new(rig, mode, order, most)?,
                    Pattern::Random.keys(most.min(9001)),
                );
                trial.check(&keys, 1)?;
                trial.check_device_lens(&keys, 0, &[keys.len() - 5])?;
            }
        }
        Ok(())
    }
    of::<f32>(rig, strategy, &[0..0, 32..32, 0..1, 31..32, 0..8, 3..12, 0..17, 8..32, 1..32])?;
    of::<i64>(rig, strategy, &[64..64, 28..36, 32..48, 41..64])
}

fn misordered_atomics(rig: &Rig, strategy: &str) -> Result<()> {
    // A tile that is exactly full, so that keys alone take their cheaper check.
    let workgroup = rig.device().limits().max_lanes.max(32);
    let entry =
        forcing(strategy).set("ranking", "atomics").set("workgroup", workgroup).set("keys", 7);
    let tile = 7 * workgroup as usize;
    let most = if strategy == "one-workgroup" { tile } else { 5 * tile };
    for reverse_atomics in [false, true] {
        let rig = rig.tuned(entry.clone())?.faulty(Faults { reverse_atomics, ..Faults::default() });
        for (mode, bits) in [
            (Mode::Keys, None),
            (Mode::Keys, Some(4..20)),
            (Mode::Pairs32, None),
            (Mode::Grade, None),
        ] {
            let trial = Trial::<u32>::new(
                &rig,
                mode,
                Order { descending: false, bits, range: None },
                most,
            )?;
            for (pattern, len) in Pattern::ALL.into_iter().flat_map(|p| [(p, most), (p, most - 3)])
            {
                trial.check(&pattern.keys(len), 0).with_context(|| format!("{pattern:?}"))?;
            }
        }
    }
    Ok(())
}

fn stalled_tiles(rig: &Rig, strategy: &str) -> Result<()> {
    // Every third tile; then all, so that each tile counts every one before it.
    let every: &[u32] = if rig.depth > Brief { &[3, 1] } else { &[3] };
    for &withhold_every in every {
        let rig = rig.faulty(Faults { withhold_every, ..Faults::default() });
        let most = 2 * capacity::<f32>(strategy);
        let trial = Trial::<f32>::new(&rig, Mode::Pairs32, Order::default(), most)?;
        trial.check(&Pattern::Random.keys(most), 1)?;
    }
    if rig.depth > Brief {
        // No patience at all: any tile that is merely slow counts as stalled.
        let rig = rig.tuned(forcing(strategy).set("spin", 0).set("poll", 1))?;
        long::<u32>(&rig, Mode::Grade, 300_000, &[Pattern::Random])?;
    }
    Ok(())
}

fn long<K: Key + TwinKey>(rig: &Rig, mode: Mode, len: usize, patterns: &[Pattern]) -> Result<()> {
    let trial = Trial::<K>::new(rig, mode, Order::default(), len)?;
    patterns.iter().try_for_each(|p| trial.check(&p.keys(len), 1).with_context(|| format!("{p:?}")))
}

fn past_2_to_the_24(rig: &Rig, _: &str) -> Result<()> {
    let len = (1 << 24) + 4099;
    long::<f32>(rig, Mode::Pairs32, len, &[Pattern::Random])?;
    // One digit then counts more than 2^24 keys.
    long::<u32>(rig, Mode::Grade, len, &[Pattern::AllEqual])
}

/// Whatever the profile picks, at lengths on both sides of where it might change its mind.
fn every_size_class(rig: &Rig) -> Result<()> {
    let most = if rig.depth == Full && !rig.device().info().software { 23 } else { 12 };
    for (len, mode) in
        (10..=most).flat_map(|log2| Mode::ALL.map(|mode| ((1 << log2) + log2 % 2, mode)))
    {
        let patterns = if len <= 1 << 20 { &Pattern::ALL[..] } else { &[Pattern::Random] };
        long::<f32>(rig, mode, len, patterns)?;
        long::<u64>(rig, mode, len, &[Pattern::Random])?;
    }
    Ok(())
}

fn narrow_keys(rig: &Rig) -> Result<()> {
    fn of<K: vkprim::HostKey + TwinKey>(rig: &Rig) -> Result<()> {
        let orders =
            [Order::default(), Order { descending: true, bits: Some(2..K::BITS), range: None }];
        for (len, order) in
            [0, 700, 5000].into_iter().flat_map(|len| orders.clone().map(|o| (len, o)))
        {
            let keys = Pattern::Random.keys::<K>(len);
            let sorting = rig.gpu.sorting().bits(order.bits.clone().unwrap_or(0..K::BITS));
            let sorting = if order.descending { sorting.descending() } else { sorting };
            let (grade, indices) = (order.grade(&keys), (0..len as u32).collect::<Vec<_>>());
            same("grade", &sorting.grade(&keys)?, &grade)?;
            same("keys", &sorting.keys(&keys)?, &gather(&keys, &grade))?;
            let (sorted, values) = sorting.pairs(&keys, &indices)?;
            same("paired keys", &sorted, &gather(&keys, &grade))?;
            same("values", &values, &grade)?;
        }
        Ok(())
    }
    [of::<u8>, of::<i8>, of::<u16>, of::<i16>].iter().try_for_each(|check| check(rig))
}
