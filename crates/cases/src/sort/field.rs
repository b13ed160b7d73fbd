//! Conditions under which other libraries' sorts have failed.

use anyhow::Result;
use vkprim::Len;
use vkprim_suite::Depth::{Brief, Normal};
use vkprim_suite::probe::Probe;
use vkprim_suite::sort::keys::Pattern;
use vkprim_suite::sort::operation::Mode;
use vkprim_suite::sort::twin::Order;
use vkprim_suite::{Case, Rig, same};

use super::trial::{STRATEGIES, TILED, Trial, capacity, forced, tile};

pub fn cases() -> Vec<Case> {
    let mut all = Vec::new();
    let mut add =
        |name, depth, strategies, check| all.extend(forced(name, depth, strategies, check));
    add("lanes_with_distinct_digits_or_halves", Brief, &STRATEGIES, lane_patterns);
    add("special_floats_follow_total_cmp", Brief, &STRATEGIES, special_floats);
    add("keys_that_differ_in_the_high_word", Brief, &STRATEGIES, high_word);
    add("two_recorded_before_either_runs", Brief, &STRATEGIES, two_recorded);
    add("five_tiles_in_grids_of_two", Brief, &TILED, folded_grid);
    add("a_hundred_runs_on_one_scratch", Normal, &STRATEGIES, hundred_runs);
    add("no_access_outside_exact_buffers", Normal, &STRATEGIES, exact_buffers);
    all
}

fn pairs(rig: &Rig, strategy: &str) -> Result<Trial<u32>> {
    Trial::new(rig, Mode::Pairs32, Order::default(), capacity::<u32>(strategy))
}

fn lane_patterns(rig: &Rig, strategy: &str) -> Result<()> {
    let trial = pairs(rig, strategy)?;
    trial.check(&(0..256).rev().collect::<Vec<u32>>(), 0)?;
    trial.check(&(0..64).map(|lane| u32::from(lane < 32)).collect::<Vec<_>>(), 0)?;
    trial.check(&(0..256).map(|lane| 3 - lane / 32 % 4).collect::<Vec<u32>>(), 0)
}

fn special_floats(rig: &Rig, strategy: &str) -> Result<()> {
    let keys = [0.0, -0.0, 0.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN.abs(), -f32::NAN.abs()];
    let grade = |descending, keys: &[f32]| {
        let trial = Trial::new(
            rig,
            Mode::Grade,
            Order { descending, bits: None, range: None },
            capacity::<f32>(strategy),
        )?;
        let loaded = trial.load(keys, 0)?;
        trial.record(&loaded, Len::Host(keys.len() as u64))?.submit()?;
        loaded.values.read()
    };
    same("up", &grade(false, &keys)?, &[6, 4, 1, 0, 2, 3, 5])?;
    same("down", &grade(true, &keys)?, &[5, 3, 0, 2, 1, 4, 6])?;
    same("down with ties", &grade(true, &[0.0, 0.0, 1.0, 1.0])?, &[2, 3, 0, 1])
}

fn high_word(rig: &Rig, strategy: &str) -> Result<()> {
    let keys: Vec<u64> =
        Pattern::Random.keys::<u32>(1000).iter().map(|&k| u64::from(k) << 32 | 7).collect();
    Trial::new(rig, Mode::Pairs64, Order::default(), capacity::<u64>(strategy))?.check(&keys, 0)
}

fn two_recorded(rig: &Rig, strategy: &str) -> Result<()> {
    let trial = pairs(rig, strategy)?;
    let lens = [capacity::<u32>(strategy).min(5000), 777];
    let [first, second] = lens.map(|len| trial.load(&Pattern::Random.keys(len), 0));
    let (first, second, own_scratch) = (first?, second?, rig.scratch(trial.operation.scratch)?);
    // No barrier between them: each has its own scratch.
    rig.run(|rec| {
        trial.record_into(rec, &first, Len::Host(lens[0] as u64))?;
        let (keys, values) = (second.keys.slice, second.values.slice);
        (trial.operation.record)(
            rec,
            vkprim_suite::sort::operation::Slices::in_place(keys, values),
            Len::Host(lens[1] as u64).into(),
            own_scratch.slice,
        )
    })?;
    trial.verify(&first, lens[0])?;
    trial.verify(&second, lens[1])
}

fn folded_grid(rig: &Rig, strategy: &str) -> Result<()> {
    let len = 4 * tile(&pairs(rig, strategy)?.operation, capacity::<u32>(strategy)) + 9;
    let rig = rig.limited(|limits| limits.max_workgroups = 2)?;
    let (trial, keys) =
        (Trial::<u32>::new(&rig, Mode::Pairs32, Order::default(), len)?, Pattern::Random.keys(len));
    trial.check(&keys, 0)?;
    trial.check_device_lens(&keys, 0, &[len, len / 2])
}

fn hundred_runs(rig: &Rig, strategy: &str) -> Result<()> {
    let (trial, len) = (pairs(rig, strategy)?, capacity::<u32>(strategy).min(8000));
    let loaded = trial.load(&Pattern::FewDistinct.keys(len), 0)?;
    let mut commands = trial.record(&loaded, Len::Host(len as u64))?;
    for _ in 0..100 {
        commands.submit()?;
        trial.verify(&loaded, len)?;
    }
    Ok(())
}

fn exact_buffers(rig: &Rig, strategy: &str) -> Result<()> {
    let probe = Probe::new(rig)?;
    let most = capacity::<u32>(strategy);
    let tile = tile(&pairs(rig, strategy)?.operation, most);
    for (mode, bits) in
        [(Mode::Pairs32, 0..32), (Mode::Pairs32, 0..24), (Mode::Grade, 0..8), (Mode::Grade, 0..0)]
    {
        for len in [1, tile - 1, tile, tile + 1] {
            let max_len = if strategy == "one-workgroup" { most } else { len };
            let order = Order { descending: false, bits: Some(bits.clone()), range: None };
            let (trial, keys) =
                (Trial::<u32>::new(&probe.rig, mode, order, max_len)?, Pattern::Random.keys(len));
            trial.check(&keys, 0)?;
            trial.check_device_lens(&keys, 1, &[len + 1])?;
        }
    }
    probe.take().map(drop)
}
