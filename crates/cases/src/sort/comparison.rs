//! Quicksort and enumeration sort against the twin.

use anyhow::{Context, Result, ensure};
use vkprim::{Algorithm, Key, Len, ProfileEntry, Sort, testing};
use vkprim_suite::Depth::{Brief, Full, Normal};
use vkprim_suite::probe::Probe;
use vkprim_suite::sort::keys::Pattern;
use vkprim_suite::sort::operation::{Mode, Options};
use vkprim_suite::sort::twin::{Order, TwinKey};
use vkprim_suite::{Case, Rig, barriers, expect_error};

use super::trial::Trial;

pub fn cases() -> Vec<Case> {
    let mut all = Vec::new();
    for (name, algorithm) in
        [("quicksort", Algorithm::Quicksort), ("enumeration", Algorithm::Enumeration)]
    {
        let mut add = |promise, depth, check: fn(&Rig, Algorithm) -> Result<()>| {
            all.push(Case::new(format!("compare/{name}/{promise}"), depth, move |rig| {
                check(rig, algorithm)
            }));
        };
        add("hostile_keys_round_squares", Brief, round_squares);
        add("partitions_and_merges_of_small_blocks", Brief, small_blocks);
        add("long_ranges_are_right_or_refused", Brief, long_ranges);
        add("every_type_mode_and_order", Normal, every_type);
        add("no_access_outside_exact_buffers", Normal, exact_buffers);
    }
    all.push(Case::new(
        "compare/quicksort/the_killer_costs_no_quadratic_work",
        Normal,
        killer_work,
    ));
    all.push(Case::new("compare/the_profile_chooses_the_algorithm", Brief, profile_chooses));
    all
}

/// Keys whose pivot is always the second least, for a stable partition round the median of the
/// first, middle and last key. After 200 partitions the rest descend.
fn killer(len: usize) -> Vec<u32> {
    let mut keys: Vec<u32> = (0..len as u32).map(|index| u32::MAX - index).collect();
    let mut left: Vec<usize> = (0..len).collect();
    for round in 0..(len as u32 / 3).min(200) {
        let middle = left.remove(left.len() / 2);
        (keys[left.remove(0)], keys[middle]) = (2 * round, 2 * round + 1);
    }
    keys
}

fn hostile(len: usize) -> impl Iterator<Item = (String, Vec<u32>)> {
    let organ_pipe = (0..len).map(|index| index.min(len - 1 - index) as u32).collect();
    let two_valued = Pattern::Random.keys::<u32>(len).iter().map(|key| key >> 31).collect();
    let special = [("organ pipe", organ_pipe), ("two values", two_valued), ("killer", killer(len))];
    let usual =
        Pattern::ALL.into_iter().map(move |pattern| (format!("{pattern:?}"), pattern.keys(len)));
    usual.chain(special.map(|(name, keys)| (name.to_owned(), keys)))
}

fn trial<K: Key + TwinKey>(
    rig: &Rig,
    algorithm: Algorithm,
    mode: Mode,
    len: usize,
) -> Result<Trial<K>> {
    Trial::new(rig, mode, Options { algorithm, ..Options::default() }, len)
}

fn check_hostile(trial: &Trial<u32>, len: usize) -> Result<()> {
    hostile(len).try_for_each(|(name, keys)| trial.check(&keys, len % 3).context(name))
}

fn round_squares(rig: &Rig, algorithm: Algorithm) -> Result<()> {
    let sides: &[usize] = if rig.depth == Brief { &[1, 3, 32] } else { &[1, 2, 3, 8, 23, 32, 55] };
    let trial = trial::<u32>(rig, algorithm, Mode::Pairs32, 3100)?;
    for len in sides.iter().flat_map(|side| [side * side - 1, side * side, side * side + 1]) {
        check_hostile(&trial, len)?;
    }
    let (keys, count) = (Pattern::Random.keys(3100), rig.guarded(&[1u32], 0)?);
    trial.check_device_lens(&keys, 1, &[3100, 0, 1, 2, 1025, 3101])?;
    barriers::check_each_is_needed(testing::trace(
        &trial.record(&trial.load(&keys, 0)?, Len::Device(count.slice))?,
    ))
}

/// Blocks so small that short inputs go through deep stacks and several merges.
fn small_blocks(rig: &Rig, algorithm: Algorithm) -> Result<()> {
    let rig = rig.tuned(ProfileEntry::new("quicksort").set("short", 8).set("longest", 500))?;
    let lens: &[usize] =
        if algorithm == Algorithm::Quicksort { &[9, 17, 100, 129, 160] } else { &[401] };
    let trial = trial::<u32>(&rig, algorithm, Mode::Pairs32, lens[lens.len() - 1])?;
    lens.iter().try_for_each(|&len| check_hostile(&trial, len))
}

fn long_ranges(rig: &Rig, algorithm: Algorithm) -> Result<()> {
    let build = |len| trial::<u32>(rig, algorithm, Mode::Pairs32, len);
    if algorithm == Algorithm::Enumeration {
        expect_error(build((1 << 20) + 1), "at most 1048576 keys")?;
        // The longest takes thousands of loads a key in one dispatch, which a small GPU's watchdog
        // might end.
        let len = match rig.depth {
            Brief => 5000,
            Full if !rig.device().info().software => 1 << 20,
            _ => 317 * 317 + 1,
        };
        return [Pattern::Random, Pattern::FewDistinct]
            .iter()
            .try_for_each(|p| build(len)?.check(&p.keys(len), 0));
    }
    let len = if rig.depth > Brief { 317 * 317 + 1 } else { 20_000 };
    check_hostile(&build(len)?, len)?;
    // One workgroup takes such a range only if a profile says so.
    let rig = &rig.tuned(ProfileEntry::new("quicksort").set("longest", 1 << 20))?;
    let build = |len| trial::<u32>(rig, algorithm, Mode::Pairs32, len);
    if rig.device().limits().loop_budget.is_none() {
        return check_hostile(&build(len)?, len);
    }
    expect_error(build(317 * 317), "loop rounds")?;
    let lens = (1..).map(|blocks| 512 * blocks);
    let len = lens.take_while(|&len| build(len).is_ok()).last().unwrap_or(0);
    ensure!(len >= 3000, "only {len} keys are accepted");
    check_hostile(&build(len)?, len)
}

fn every_type(rig: &Rig, algorithm: Algorithm) -> Result<()> {
    fn of<K: Key + TwinKey>(rig: &Rig, algorithm: Algorithm) -> Result<()> {
        let ranges = [None, Some(K::BITS / 2 - 5..K::BITS / 2 + 2), Some(3..3)];
        for (mode, bits) in
            Mode::ALL.into_iter().flat_map(|mode| ranges.clone().map(|bits| (mode, bits)))
        {
            for descending in [false, true] {
                let options = Options {
                    algorithm,
                    ..Order { descending, bits: bits.clone(), range: None }.into()
                };
                Trial::<K>::new(rig, mode, options, 1500)?.check(&Pattern::Random.keys(1500), 1)?;
            }
        }
        Ok(())
    }
    let types = [of::<u32>, of::<i32>, of::<f32>, of::<u64>, of::<i64>, of::<f64>];
    types.iter().try_for_each(|check| check(rig, algorithm))
}

fn exact_buffers(rig: &Rig, algorithm: Algorithm) -> Result<()> {
    let probe = Probe::new(rig)?;
    for len in [1, 2, 5, 1025, 2100] {
        check_hostile(&trial(&probe.rig, algorithm, Mode::Pairs32, len)?, len)?;
    }
    probe.take().map(drop)
}

fn killer_work(rig: &Rig) -> Result<()> {
    let (probe, len) = (
        Probe::new(
            &rig.tuned(ProfileEntry::new("quicksort").set("short", 32).set("longest", 600))?,
        )?,
        600,
    );
    let trial = trial::<u32>(&probe.rig, Algorithm::Quicksort, Mode::Keys, len)?;
    let stored = |keys: &[u32]| {
        trial.check(keys, 0)?;
        anyhow::Ok(probe.take()?.iter().map(|traffic| traffic.stored).sum::<u64>())
    };
    let (sorted, killed) = (stored(&Pattern::Sorted.keys(len))?, stored(&killer(len))?);
    // Unchecked, the killer would take 200 partitions.
    ensure!(
        sorted < killed && killed < 4 * sorted,
        "{killed} words against {sorted} for perfect pivots"
    );
    Ok(())
}

fn profile_chooses(rig: &Rig) -> Result<()> {
    let dispatches = |name: &str| {
        let rig = rig.tuned(ProfileEntry::new("sort").set("algorithm", name))?;
        anyhow::Ok(
            Sort::keys::<u32>()
                .values::<u32>()
                .max_len(100)
                .build(rig.device())?
                .cost(100)
                .dispatches,
        )
    };
    let counts = [dispatches("radix")?, dispatches("quicksort")?, dispatches("enumeration")?];
    ensure!(counts == [1, 2, 3], "the algorithms take {counts:?} dispatches");
    expect_error(dispatches("bogo"), "algorithm must be")
}
