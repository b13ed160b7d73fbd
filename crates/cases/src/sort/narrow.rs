//! Keys that are narrower than their type, with no hint: the GPU finds the passes that they need.

use anyhow::{Context, Result};
use fastrand::Rng;
use vkprim::Key;
use vkprim::testing::Faults;
use vkprim_suite::Depth::{Brief, Normal};
use vkprim_suite::sort::keys::spanning;
use vkprim_suite::sort::operation::{Mode, Operation, Options, Placement};
use vkprim_suite::sort::twin::{Order, TwinKey};
use vkprim_suite::{Case, Rig};

use super::trial::{Trial, forced, tile};

pub fn cases() -> Vec<Case> {
    let case = |name, depth, check| forced(name, depth, &["one-sweep"], check);
    [
        case("narrow_keys_in_any_span", Brief, |rig, _| spans_of_each_mode(rig)),
        case("narrow_keys_with_one_outlier", Brief, |rig, _| outliers(rig)),
        case("narrow_keys_with_stalled_tiles", Brief, |rig, _| stalled(rig)),
        case("narrow_keys_in_any_digits", Normal, |rig, _| any_digits(rig)),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// For this capacity a grade of 32-bit keys packs only its last trip; for a short one, two or
/// three.
const LARGE: usize = 1 << 20;

/// Two full tiles and a short one, and a trial with room for at least those.
fn trial<K: Key + TwinKey>(
    rig: &Rig,
    mode: Mode,
    options: impl Into<Options>,
    least: usize,
) -> Result<(usize, Trial<K>)> {
    let plain = Operation::<K>::new(rig.device(), mode, &Options::default(), 1 << 16)?;
    let len = 2 * tile(&plain, 1 << 16) + 77;
    Ok((len, Trial::new(rig, mode, options, len.max(least))?))
}

/// The lowest encoding and the span: round zero, a power of two and the type's ends, and beside
/// them.
fn spans<K: TwinKey>() -> Vec<(u64, u64)> {
    let middle = 1u64 << (K::BITS - 1);
    let round = |centre: u64, reach: u64| (centre.wrapping_sub(reach), 2 * reach - 1);
    let mut all =
        vec![(middle, 0), (0, 255), (middle + 5, 65_000), (!0 - 999, 999), (middle, 1 << 20)];
    for centre in [middle, 0, 1 << 24, middle + (1 << 16)] {
        all.extend([100, 128, 129, 1000, 1 << 15, 1 << 22].map(|reach| round(centre, reach)));
    }
    all
}

fn check_spans<K: Key + TwinKey>(rig: &Rig, mode: Mode, order: Order, least: usize) -> Result<()> {
    let (len, trial) = trial::<K>(rig, mode, order, least)?;
    // Software drivers are slow at emulated subgroups, and there are many setups.
    let step = if rig.depth == Brief { 4 } else { 1 };
    spans::<K>().into_iter().step_by(step).try_for_each(|(low, span)| {
        trial.check(&spanning(len, low, span), 1).with_context(|| format!("{span} from {low:#x}"))
    })
}

fn spans_of_each_mode(rig: &Rig) -> Result<()> {
    let descending = Order { descending: true, ..Order::default() };
    check_spans::<u32>(rig, Mode::Keys, Order::default(), 0)?;
    check_spans::<i32>(rig, Mode::Grade, Order::default(), 0)?;
    check_spans::<f64>(rig, Mode::Pairs64, descending.clone(), 0)?;
    if rig.depth > Brief {
        check_spans::<f32>(rig, Mode::Pairs32, descending.clone(), 0)?;
        check_spans::<i32>(rig, Mode::Grade, descending, LARGE)?;
        check_spans::<i64>(rig, Mode::Keys, Order::default(), 0)?;
        check_spans::<i64>(rig, Mode::Grade, Order::default(), 0)?;
    }
    Ok(())
}

fn outliers(rig: &Rig) -> Result<()> {
    fn of<K: Key + TwinKey>(rig: &Rig, mode: Mode) -> Result<()> {
        let (len, trial) = trial::<K>(rig, mode, Order::default(), 0)?;
        let middle = 1u64 << (K::BITS - 1);
        let outliers = [middle + (1 << 20), 0, !0, middle - 40_000];
        let outliers = &outliers[..if rig.depth == Brief { 1 } else { outliers.len() }];
        for (&outlier, at) in outliers.iter().flat_map(|o| [0, len / 2, len - 1].map(|at| (o, at)))
        {
            let mut keys = spanning::<K>(len, middle - 100, 200);
            keys[at] = K::decoded(outlier);
            trial.check(&keys, 0).with_context(|| format!("with {outlier:#x} at {at}"))?;
        }
        Ok(())
    }
    of::<u32>(rig, Mode::Keys)?;
    of::<i32>(rig, Mode::Grade)?;
    of::<f64>(rig, Mode::Pairs64)
}

fn stalled(rig: &Rig) -> Result<()> {
    let rig = rig.faulty(Faults { withhold_every: 3, ..Faults::default() });
    check_spans::<f32>(&rig, Mode::Pairs32, Order::default(), 0)?;
    if rig.depth > Brief {
        check_spans::<i32>(&rig, Mode::Grade, Order::default(), 0)?;
    }
    Ok(())
}

/// Seeded keys that vary in some bits and repeat one bit in others, for any bit range and route.
fn any_digits(rig: &Rig) -> Result<()> {
    fn of<K: Key + TwinKey>(rig: &Rig, rng: &mut Rng, mode: Mode) -> Result<()> {
        let start = if rng.bool() { 0 } else { rng.u32(..K::BITS / 2) };
        let end = if rng.bool() { K::BITS } else { rng.u32(start + 1..=K::BITS) };
        let order = Order { descending: rng.bool(), bits: Some(start..end), range: None };
        let placement = if rng.bool() { Placement::InPlace } else { Placement::Apart };
        let least = if rng.bool() { 0 } else { 1 << rng.u32(15..20) };
        let (len, trial) = trial::<K>(rig, mode, Options { placement, ..order.into() }, least)?;
        for _ in 0..4 {
            let bytes = (0..8).filter(|_| rng.bool()).fold(0, |all, byte| all | 0xFF << (8 * byte));
            let [free_bits, repeats] = [(); 2].map(|()| rng.u32(..K::BITS));
            let free = bytes & ((1u64 << free_bits) - 1);
            let repeated = ((2u64 << repeats).wrapping_sub(1)) << free_bits;
            let constant = rng.u64(..);
            let mut key =
                || constant ^ (rng.u64(..) & free) ^ if rng.bool() { repeated } else { 0 };
            let keys: Vec<K> = (0..len).map(|_| K::decoded(key())).collect();
            trial
                .check(&keys, 0)
                .with_context(|| format!("{free:#x} free, {repeated:#x} as one"))?;
        }
        Ok(())
    }
    let mut rng = Rng::with_seed(11);
    for mode in [Mode::Keys, Mode::Grade, Mode::Pairs32, Mode::Grade].into_iter().cycle().take(24) {
        of::<u32>(rig, &mut rng, mode)?;
        of::<i64>(rig, &mut rng, mode)?;
    }
    Ok(())
}
