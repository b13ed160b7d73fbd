//! Cases for search and bounds.

use std::ops::Range;

use anyhow::{Context, Result};
use vkprim::{Bounds, F16, Key, Len, Search};
use vkprim_suite::Depth::{Brief, Normal};
use vkprim_suite::probe::Probe;
use vkprim_suite::scan::numbers::{AnyLen, random_bits};
use vkprim_suite::search::twin;
use vkprim_suite::sort::keys::Pattern;
use vkprim_suite::sort::twin::{Order, TwinKey, gather};
use vkprim_suite::{Case, Rig, expect_error, same};

use crate::scan::check_cost;

pub fn cases() -> Vec<Case> {
    let case = Case::in_group("search");
    vec![
        case("needles_go_left_or_right_of_equal_keys", Brief, |rig| {
            check::<f32>(
                &rig.limited(|limits| limits.max_workgroups = 3)?,
                Order::default(),
                false,
                2000,
            )?;
            check::<f32>(rig, Order::default(), true, 1 << 20)
        }),
        case("every_type_and_order", Normal, |rig| {
            check::<i64>(
                rig,
                Order { descending: true, bits: Some(30..37), range: None },
                true,
                2000,
            )?;
            check::<F16>(rig, Order { descending: true, ..Order::default() }, false, 2000)
        }),
        case("a_needle_may_have_a_row_of_its_own", Brief, rows),
        case("every_value_has_its_bounds", Brief, |rig| {
            bounds::<u64>(rig, 32..64, 1000)?;
            bounds::<u64>(rig, 27..37, 1100)?;
            bounds::<u32>(rig, 24..32, 256)?;
            bounds::<u32>(rig, 0..32, 0)
        }),
        case("the_cost_is_what_the_kernel_moves", Normal, cost),
        case("unsorted_slices_are_refused", Normal, unsorted_slices),
        case("bad_arguments_are_refused", Normal, bad_arguments),
    ]
}

fn rows(rig: &Rig) -> Result<()> {
    const KEYS: usize = 37;
    const NEEDLES: usize = 3;
    let probe = Probe::new(rig)?;
    let (rig, mut sorted) = (&probe.rig, Pattern::FewDistinct.keys::<u32>(100 * KEYS));
    let needles = sorted[..102 * NEEDLES].to_vec();
    sorted.chunks_mut(KEYS).for_each(<[u32]>::sort_unstable);
    let describe = || Search::keys::<u32>().right().row_lens(KEYS as u64, NEEDLES as u64);
    let search = describe().max_len(1000).build(rig.device())?;
    let (wanted, output) = (rig.guarded(&needles, 1)?, rig.output(needles.len(), 1)?);
    // The last needles have a row that is cut short, and then none.
    for (keys, on_device) in [(sorted.len(), false), (sorted.len() - 9, true), (0, true)] {
        let (source, given) =
            (rig.guarded(&sorted[..keys], 3)?, AnyLen::new(rig, keys, on_device)?);
        let len = Len::Host(needles.len() as u64);
        rig.run(|rec| {
            search.record(rec, (source.slice, given.len), wanted.slice, output.slice, len)
        })?;
        let places = needles.iter().enumerate().map(|(which, needle)| {
            let row = sorted[..keys].chunks(KEYS).nth(which / NEEDLES).unwrap_or_default();
            row.partition_point(|key| key <= needle) as u32
        });
        output.holds("the places", &Vec::from_iter(places))?;
    }
    expect_error(rig.gpu.search(describe(), &sorted, &needles), "102 rows, and the keys 100")?;
    expect_error(describe().row_lens(0, 1).max_len(9).build(rig.device()), "at least one key")?;
    probe.take().map(drop)
}

fn check<K: Key + TwinKey>(rig: &Rig, order: Order, right: bool, max_len: u64) -> Result<()> {
    let search =
        Search::keys::<K>().bits(order.bits.clone().unwrap_or(0..K::BITS)).max_len(max_len);
    let search = if right { search.right() } else { search };
    let search = if order.descending { search.descending() } else { search }.build(rig.device())?;
    let output = rig.output(2000, 1)?;
    for (index, keys) in [0, 1, 2, 3, 255, 256, 1001].into_iter().enumerate() {
        for pattern in [Pattern::Random, Pattern::FewDistinct] {
            // Half of the needles are among the keys.
            let all = pattern.keys::<K>(2 * keys + index);
            let sorted = gather(&all, &order.grade(&all[..keys]));
            let needles = &all[..all.len().min(2000)];
            let (source, wanted) = (rig.guarded(&sorted, index)?, rig.guarded(needles, 1)?);
            let (sorted_len, len) = (
                AnyLen::new(rig, keys, index % 2 == 1)?,
                AnyLen::new(rig, needles.len(), index % 3 == 0)?,
            );
            rig.run(|rec| {
                search.record(
                    rec,
                    (source.slice, sorted_len.len),
                    wanted.slice,
                    output.slice,
                    len.len,
                )
            })?;
            output
                .holds("the places", &twin(&sorted, needles, &order, right))
                .with_context(|| format!("{keys} {pattern:?} keys"))?;
        }
    }
    Ok(())
}

fn bounds<K: Key + TwinKey + Into<u64>>(rig: &Rig, bits: Range<u32>, values: usize) -> Result<()> {
    let bounds = Bounds::keys::<K>(values as u64).bits(bits.clone()).build(rig.device())?;
    let offsets = rig.output(values + 3, 1)?;
    let (mut rng, mask) = (fastrand::Rng::with_seed(1), u64::MAX >> (64 - bits.len()));
    // Few keys leave long gaps, and some keys are past the last value.
    let mut fields = Vec::from_iter((0..5000).map(|_| rng.u64(..=values as u64 + 9).min(mask)));
    for (len, on_device) in [(0, false), (0, true), (3, false), (4000, true), (5000, false)] {
        fields[..len].sort();
        let key = |&field: &u64| {
            K::from_low_bits(rng.u64(..) & !(mask << bits.start) | field << bits.start)
        };
        let (keys, given) = (
            rig.guarded(&Vec::from_iter(fields.iter().map(key)), 1)?,
            AnyLen::new(rig, len, on_device)?,
        );
        rig.run(|rec| bounds.record(rec, keys.slice, offsets.slice, given.len))?;
        let below = |value| fields[..len].iter().filter(|&&field| field < value).count() as u32;
        let expected = Vec::from_iter((0..=values as u64).map(below));
        offsets
            .holds("the offsets", &expected)
            .with_context(|| format!("{len} keys, bits {bits:?}"))?;
    }
    Ok(())
}

fn cost(rig: &Rig) -> Result<()> {
    let probe = Probe::new(rig)?;
    let (rig, len) = (&probe.rig, Len::Host(1000));
    let search = Search::keys::<u32>().max_len(1000).build(rig.device())?;
    let (keys, output) = (rig.guarded(&random_bits(1000, 1), 0)?, rig.output(1000, 0)?);
    // These keys are not even sorted.
    check_cost(&probe, search.cost(1000, 1000), &["needle_keys", "target"], |rec| {
        search.record(rec, (keys.slice, len), keys.slice, output.slice, len)
    })?;
    let bounds = Bounds::keys::<u32>(99).build(rig.device())?;
    check_cost(&probe, bounds.cost(1000), &["target"], |rec| {
        bounds.record(rec, keys.slice, output.slice, len)
    })?;
    same("bounds", &rig.gpu.bounds(Bounds::keys(3), &[0u32, 2, 2, 7])?, &[0, 1, 1, 3])
}

fn unsorted_slices(rig: &Rig) -> Result<()> {
    let gpu = &rig.gpu;
    expect_error(gpu.search(Search::keys(), &[-1.0f32, -2.0], &[]), "the keys are not sorted")?;
    expect_error(gpu.search(Search::keys().descending(), &[1u32, 2], &[1]), "not sorted")?;
    expect_error(gpu.bounds(Bounds::keys(3), &[0u32, 2, 1]), "at index 2 belongs before")?;
    let (numpy, nan) = (|| Search::keys().numpy_order(), F16::from_f32(-f32::NAN));
    let [zero, minus_zero, one] = [0.0, -0.0, 1.0].map(F16::from_f32);
    same("ascending", &gpu.search(numpy(), &[zero, minus_zero, one, nan], &[nan])?, &[3])?;
    same("descending", &gpu.search(numpy().descending(), &[one, zero, nan], &[nan])?, &[2])?;
    expect_error(gpu.search(numpy(), &[nan, one], &[]), "not sorted")?;
    // Only the compared bits need be in order.
    let tiles = || Bounds::keys(2).bits(4..8);
    same("bounds", &gpu.bounds(tiles(), &[0x109u32, 0x001, 0x010])?, &[0, 2, 3])?;
    expect_error(gpu.bounds(tiles(), &[0x010u32, 0x100]), "not sorted")
}

fn bad_arguments(rig: &Rig) -> Result<()> {
    expect_error(Search::keys::<u32>().build(rig.device()), "call max_len")?;
    expect_error(Bounds::keys::<u32>(u64::MAX).build(rig.device()), "over the limit")?;
    expect_error(Bounds::keys::<u32>(9).bits(32..64).build(rig.device()), "not a range within")?;
    let bounds = Bounds::keys::<u32>(9).build(rig.device())?;
    let (keys, offsets) = (rig.output(10, 0)?, rig.output(10, 0)?);
    let run = |offsets, len| rig.run(|rec| bounds.record(rec, keys.slice, offsets, Len::Host(len)));
    expect_error(run(offsets.slice.slice(1..)?, 10), "offsets holds 9")?;
    expect_error(run(offsets.slice, 11), "sorted holds 10")?;
    expect_error(run(keys.slice, 10), "overlap")
}
