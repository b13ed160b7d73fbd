//! Key ranges, and the wide digits and packed words that they lead to.

use anyhow::{Context, Result};
use vkprim::testing::Faults;
use vkprim::{Algorithm, Grade, Key, Sort};
use vkprim_suite::Depth::{Brief, Normal};
use vkprim_suite::sort::keys::{Pattern, depths, spanning};
use vkprim_suite::sort::operation::{Mode, Options, Placement, Shape};
use vkprim_suite::sort::twin::{Order, TwinKey};
use vkprim_suite::{Case, Rig, expect_error, same};

use super::trial::{STRATEGIES, TILED, Trial, capacity, forced, forcing};

pub fn cases() -> Vec<Case> {
    let mut all = forced("depths_in_a_range", Brief, &["one-sweep"], depth_grade);
    all.extend(forced("depths_in_a_range", Normal, &["one-workgroup", "three-step"], depth_grade));
    all.extend(forced("any_key_range", Normal, &STRATEGIES, any_range));
    all.extend(forced("nine_bit_digits", Normal, &STRATEGIES, nine_bits));
    all.extend(forced("packed_grades_at_every_capacity", Normal, &TILED, packed));
    all.push(Case::new("segmented/any_key_range", Normal, in_segments));
    all.push(Case::new("sort/default/key_ranges_by_comparison", Normal, by_comparison));
    all.push(Case::new("sort/default/key_ranges_through_slices", Normal, through_slices));
    all.push(Case::new("sort/default/reversed_key_ranges_are_refused", Brief, refusals));
    all
}

/// Most are within the range, and the rest on its ends, just past them, or anywhere.
fn keys_for<K: TwinKey>(order: &Order, len: usize) -> Vec<K> {
    let mut keys = Pattern::Random.keys::<K>(len);
    let Some([low, high]) = order.ends::<K>().map(|ends| ends.map(K::encoded)) else { return keys };
    let inside = spanning::<K>(len, low, high - low);
    let near = [low, high, low.wrapping_sub(1), high.wrapping_add(1)].map(K::decoded);
    for (index, key) in keys.iter_mut().enumerate().filter(|(index, _)| index % 5 != 0) {
        *key = if index % 11 == 0 { near[index % 4] } else { inside[index] };
    }
    keys
}

fn depth_order(descending: bool) -> Order {
    Order { descending, ..Order::default() }.within(0.1f32, 1000.0)
}

fn depth_grade(rig: &Rig, strategy: &str) -> Result<()> {
    let (most, order) = (capacity::<f32>(strategy), depth_order(true));
    let trial = Trial::<f32>::new(rig, Mode::Grade, order.clone(), most)?;
    trial.check(&depths(most.min(9001)), 1)?;
    trial.check_device_lens(&keys_for(&order, most.min(9001)), 0, &[most, 0, 1, 1000])
}

/// Round zero, a power of two and the type's ends, one key, and all keys but one.
fn orders<K: TwinKey>() -> Vec<Order> {
    let (middle, top) = (1u64 << (K::BITS - 1), u64::MAX >> (64 - K::BITS));
    let ends = [
        (middle - 1000, middle + 1000, None),
        ((1 << 24) - 70_000, (1 << 24) + 5, None),
        (0, 300, None),
        (top - (1 << 26), top, Some(10..K::BITS)),
        (middle + 77, middle + 77, None),
        (1, top, None),
        (middle / 3, middle + 12_345, Some(3..20)),
    ];
    let order = |(index, (low, high, bits))| {
        Order { descending: index % 2 == 1, bits, range: None }
            .within(K::decoded(low), K::decoded(high))
    };
    (0..).zip(ends).map(order).collect()
}

fn any_range(rig: &Rig, strategy: &str) -> Result<()> {
    fn of<K: Key + TwinKey>(rig: &Rig, strategy: &str, mode: Mode) -> Result<()> {
        let most = capacity::<K>(strategy);
        orders::<K>().into_iter().try_for_each(|order| {
            let keys = keys_for::<K>(&order, most.min(9001) - 3);
            Trial::new(rig, mode, order, most)?.check(&keys, 1)
        })
    }
    of::<u32>(rig, strategy, Mode::Keys)?;
    of::<i32>(rig, strategy, Mode::Grade)?;
    of::<f32>(rig, strategy, Mode::Pairs32)?;
    of::<u64>(rig, strategy, Mode::Pairs32)?;
    of::<i64>(rig, strategy, Mode::Grade)?;
    of::<f64>(rig, strategy, Mode::Pairs32)
}

fn nine_bits(rig: &Rig, strategy: &str) -> Result<()> {
    // Each subgroup's counters take 2 KiB, and get half of the shared memory between them.
    let limits = rig.device().limits();
    let subgroups = 1 << (limits.shared_bytes / 2 / 2048).ilog2();
    let workgroup = (subgroups * limits.min_lanes).min(128).max(limits.max_lanes);
    // Atomics that misorder run both rankings.
    let entry = forcing(strategy).set("digit_bits", 9).set("ranking", "atomics");
    let rig = rig.tuned(entry.set("workgroup", workgroup).set("keys", 3))?;
    let rig = rig.faulty(Faults { withhold_every: 4, reverse_atomics: true });
    let most = 3 * workgroup as usize * if strategy == "one-workgroup" { 1 } else { 9 };
    let whole = Trial::<u32>::new(&rig, Mode::Keys, Order::default(), most)?;
    whole.check(&Pattern::Random.keys(most), 0)?;
    whole.check(&spanning(most, (1 << 31) - 200, 400), 0)?;
    for (mode, placement) in [
        (Mode::Grade, Placement::InPlace),
        (Mode::Pairs32, Placement::InPlace),
        (Mode::Pairs32, Placement::WithoutKeys),
    ] {
        let options = Options { placement, ..depth_order(mode == Mode::Grade).into() };
        let keys = keys_for::<f32>(&options.order, most - 3);
        Trial::new(&rig, mode, options, most)?.check(&keys, 1)?;
    }
    Ok(())
}

/// On both sides of each capacity at which one more digit fits a word beside the index.
fn packed(rig: &Rig, _: &str) -> Result<()> {
    for capacity in [1, 2, 256, 257, 1 << 16, (1 << 16) + 1] {
        for bits in [0..32, 0..26, 5..14] {
            let order = Order { descending: bits.end == 26, bits: Some(bits), range: None };
            let trial = Trial::<u32>::new(rig, Mode::Grade, order, capacity)?;
            let what = || format!("with a capacity of {capacity}");
            trial.check(&Pattern::Random.keys(capacity), 1).with_context(what)?;
        }
    }
    Ok(())
}

fn in_segments(rig: &Rig) -> Result<()> {
    let offsets = [3, 4, 10, 10, 120, 300, 9000];
    for (index, order) in orders::<f32>().into_iter().enumerate() {
        let (mode, keys) =
            ([Mode::Pairs32, Mode::Grade][index / 2 % 2], keys_for::<f32>(&order, 9005));
        let options = Options { shape: Shape::Segments(offsets.len() - 1), ..order.into() };
        Trial::new(rig, mode, options, keys.len())?.check_segments(&keys, &offsets)?;
    }
    orders::<i64>().into_iter().try_for_each(|order| {
        let keys = keys_for::<i64>(&order, 1000);
        Trial::new(rig, Mode::Keys, Options { shape: Shape::Rows(30), ..order.into() }, 1000)?
            .check(&keys, 1)
    })
}

fn by_comparison(rig: &Rig) -> Result<()> {
    fn of<K: Key + TwinKey>(rig: &Rig, algorithm: Algorithm) -> Result<()> {
        orders::<K>().into_iter().try_for_each(|order| {
            let keys = keys_for::<K>(&order, 1500);
            Trial::new(rig, Mode::Pairs32, Options { algorithm, ..order.into() }, 1500)?
                .check(&keys, 1)
        })
    }
    of::<f64>(rig, Algorithm::Quicksort).and(of::<i32>(rig, Algorithm::Enumeration))
}

fn through_slices(rig: &Rig) -> Result<()> {
    let keys = [f32::NAN, 2000.0, 0.0, 5.0, -f32::NAN, 0.1, 1000.0, 4.0];
    let sorting = rig.gpu.sorting().key_range(0.1..=1000.0);
    same("grade", &sorting.grade(&keys)?, &[2, 4, 5, 7, 3, 0, 1, 6])?;
    let down = [0, 1, 6, 3, 7, 2, 4, 5].map(|index| keys[index]);
    same("keys", &sorting.descending().keys(&keys)?, &down)?;
    let narrow = rig.gpu.sorting().key_range(-2..=3).keys(&[100i8, 3, -2, -100, 0])?;
    same("narrow keys", &narrow, &[-2, -100, 0, 100, 3])
}

fn refusals(rig: &Rig) -> Result<()> {
    let reversed =
        |low, high| Sort::keys::<f32>().key_range(low..=high).max_len(9).build(rig.device());
    expect_error(reversed(1000.0, 0.1), "1000.0..=0.1 is reversed")?;
    expect_error(reversed(0.0, -0.0), "0.0..=-0.0 is reversed")?;
    expect_error(reversed(f32::NAN, 1.0), "NaN..=1.0 is reversed")?;
    let (low, high) = (1, -1);
    expect_error(
        Grade::keys::<i64>().key_range(low..=high).max_len(9).build(rig.device()),
        "1..=-1",
    )?;
    expect_error(
        rig.gpu.sorting().key_range(low as i8..=high as i8).keys(&[0]),
        "1..=-1 is reversed",
    )
}
