//! Keys of 16 bits, which share their words with their neighbours.

use anyhow::{Result, ensure};
use vkprim::{Algorithm, Bf16, F16, Sort};
use vkprim_suite::Depth::{Brief, Full, Normal};
use vkprim_suite::sort::keys::Pattern;
use vkprim_suite::sort::operation::{Mode, Options, Placement, Shape};
use vkprim_suite::sort::twin::{Order, gather};
use vkprim_suite::{Case, Rig, same};

use super::trial::{Trial, forced};

pub fn cases() -> Vec<Case> {
    let mut all =
        forced("halves_start_and_end_anywhere", Normal, &["one-workgroup", "one-sweep"], anywhere);
    all.extend(forced("halves_start_and_end_anywhere", Full, &["three-step"], anywhere));
    all.extend([
        Case::new("sort/default/halves_take_two_passes", Brief, two_passes),
        Case::new("sort/default/halves_take_bits_and_ranges", Full, bits_and_ranges),
        Case::new("segmented/halves_share_words_between_segments", Full, segments),
        Case::new("compare/halves_sort_by_comparing", Normal, comparing),
    ]);
    all
}

fn anywhere(rig: &Rig, strategy: &str) -> Result<()> {
    let most = if strategy == "one-workgroup" { 2047 } else { 9001 };
    for (mode, descending) in [(Mode::Pairs32, true), (Mode::Grade, false)] {
        let trial = Trial::<F16>::new(rig, mode, Order { descending, ..Order::default() }, most)?;
        for (offset, len) in [1, 1, 2, 3, 256, most - 1, most].into_iter().enumerate() {
            trial.check(&Pattern::Random.keys(len), offset)?;
        }
        Pattern::ALL.iter().try_for_each(|pattern| trial.check(&pattern.keys(most), 1))?;
        trial.check_device_lens(&Pattern::Random.keys(most), 3, &[most, 0, 1, 1000])?;
    }
    Ok(())
}

fn two_passes(rig: &Rig) -> Result<()> {
    const LONG: u64 = (1 << 16) + 1;
    let keys = Pattern::Random.keys::<Bf16>(LONG as usize);
    same("keys", &rig.gpu.sort(&keys)?, &gather(&keys, &Order::default().grade(&keys)))?;
    let cost = Sort::keys::<Bf16>().max_len(LONG).build(rig.device())?.cost(LONG);
    // The histogram reads each key, and each pass reads and writes it.
    ensure!((cost.dispatches, cost.data_bytes) == (4, LONG * 2 * 5), "the cost is {cost:?}");
    Ok(())
}

fn bits_and_ranges(rig: &Rig) -> Result<()> {
    let bits = |bits| Order { bits: Some(bits), ..Order::default() };
    let within = |descending, low, high| {
        Order { descending, ..Order::default() }.within(F16::from_f32(low), F16::from_f32(high))
    };
    // One pass and a copy; none; and ranges that span 0, and a single digit.
    for order in [bits(3..10), bits(16..16), within(true, -2.0, 5.0), within(false, 1.0, 1.2)] {
        let options = Options { placement: Placement::Apart, ..order.clone().into() };
        for options in [order.into(), options] {
            let trial = Trial::<F16>::new(rig, Mode::Keys, options, 70_001)?;
            [5001, 70_001]
                .iter()
                .try_for_each(|&len| trial.check(&Pattern::Random.keys(len), 1))?;
        }
    }
    Ok(())
}

fn segments(rig: &Rig) -> Result<()> {
    let keys = Pattern::Random.keys::<F16>(12_001);
    let options = Options { shape: Shape::Segments(12), ..Options::default() };
    let offsets = [1, 2, 5, 5, 12, 43, 144, 401, 1100, 3001, 7000, 11_999];
    Trial::new(rig, Mode::Keys, options, keys.len())?.check_segments(&keys, &offsets)?;
    let options = Options { shape: Shape::Rows(7), ..Options::default() };
    Trial::new(rig, Mode::Keys, options, keys.len())?.check(&keys, 0)
}

fn comparing(rig: &Rig) -> Result<()> {
    for (algorithm, len) in
        [(Algorithm::Enumeration, 501), (Algorithm::Quicksort, 501), (Algorithm::Quicksort, 9001)]
    {
        let options = Options { algorithm, ..Options::default() };
        Trial::<F16>::new(rig, Mode::Pairs32, options, len)?
            .check(&Pattern::Random.keys(len), 1)?;
    }
    Ok(())
}
