//! Custom orderings, sound and unsound.

use anyhow::{Result, ensure};
use vkprim::{Algorithm, Grade, Len, ProfileEntry, Sort};
use vkprim_suite::Depth::{Brief, Normal};
use vkprim_suite::operators::{fickle, layered};
use vkprim_suite::probe::Probe;
use vkprim_suite::sort::keys::Pattern;
use vkprim_suite::sort::operation::{Mode, Operation, Options, Shape};
use vkprim_suite::sort::twin::{Order, gather};
use vkprim_suite::{Case, Rig, expect_error, same};

use super::merging;
use super::trial::Trial;

pub fn cases() -> Vec<Case> {
    vec![
        Case::new("compare/custom/two_fields_sort_stably", Brief, two_fields),
        Case::new("compare/custom/nonsense_gives_a_permutation", Normal, nonsense),
        Case::new("compare/custom/any_length_sorts", Brief, any_length),
        Case::new("compare/custom/nonsense_in_one_row_harms_no_other", Normal, nonsense_in_one_row),
        Case::new("compare/custom/only_quicksort_and_no_bits", Brief, refusals),
    ]
}

fn two_fields(rig: &Rig) -> Result<()> {
    const LEN: usize = 2500;
    let trial = |mode, descending, shape| {
        let options = Options { shape, ..Order { descending, bits: None, range: None }.into() };
        // SAFETY: here and below, the orderings have no loops, arrays or optional features.
        let builders = unsafe { (Sort::by(layered::OPERATOR), Grade::by(layered::OPERATOR)) };
        Trial::of(
            rig,
            Operation::from_builders(rig.device(), builders, mode, &options, LEN)?,
            mode,
            options,
        )
    };
    let modes = if rig.depth == Brief { &[Mode::Pairs32][..] } else { &Mode::ALL };
    for (&mode, descending) in modes.iter().flat_map(|mode| [(mode, false), (mode, true)]) {
        let whole = trial(mode, descending, Shape::Whole)?;
        Pattern::ALL.iter().try_for_each(|pattern| whole.check(&pattern.keys(LEN), 5))?;
        let keys = Pattern::Random.keys(LEN);
        whole.check_device_lens(&keys, 0, &[0, 1, 1500])?;
        trial(mode, descending, Shape::Rows(700))?.check(&keys, 1)?;
        trial(mode, descending, Shape::Segments(4))?
            .check_segments(&keys, &[2, 2, 9, 2000, 2400])?;
    }
    Ok(())
}

fn nonsense(rig: &Rig) -> Result<()> {
    let probe = Probe::new(rig)?;
    let one_workgroup = |short: u32| {
        probe.rig.tuned(ProfileEntry::new("quicksort").set("short", short).set("longest", 2500))
    };
    let merging = [(merging::small(&probe.rig)?, 15_001), (probe.rig.clone(), 15_001)];
    for (rig, len) in
        [(one_workgroup(8)?, 150u32), (one_workgroup(512)?, 2500)].into_iter().chain(merging)
    {
        let sort = unsafe { Sort::by(fickle::OPERATOR) }
            .values::<u32>()
            .max_len(len.into())
            .build(rig.device())?;
        let (scratch, indices) = (rig.scratch(sort.scratch())?, (0..len).collect::<Vec<_>>());
        for (keep, set) in (0..4).map(|kind| (!0 >> 2, kind << 30)).chain([(!0, 0)]) {
            let input: Vec<u32> =
                Pattern::Random.keys::<u32>(len as usize).iter().map(|k| k & keep | set).collect();
            let (keys, values) = (rig.guarded(&input, 1)?, rig.guarded(&indices, 2)?);
            let all = Len::Host(len.into());
            rig.run(|rec| sort.record_pairs(rec, keys.slice, values.slice, all, scratch.slice))?;
            let order = values.read()?;
            let mut sorted = order.clone();
            sorted.sort();
            ensure!(sorted == indices, "the values are no longer a permutation");
            same("keys", &keys.read()?, &gather(&input, &order))?;
            scratch.read()?;
        }
    }
    probe.take().map(drop)
}

fn any_length(rig: &Rig) -> Result<()> {
    let len = if rig.depth == Brief { 20_001 } else { 300_001 };
    let grade = unsafe { Grade::by(layered::OPERATOR) }.max_len(len as u64).build(rig.device())?;
    let (keys, scratch) =
        (Pattern::Random.keys::<layered::Key>(len), rig.scratch(grade.scratch())?);
    let (source, order, all) = (rig.guarded(&keys, 1)?, rig.output(len, 1)?, Len::Host(len as u64));
    rig.run(|rec| grade.record(rec, source.slice, order.slice, all, scratch.slice))?;
    order.holds("the order", &Order::default().grade(&keys))
}

/// NaN makes `>` no order.
fn nonsense_in_one_row(rig: &Rig) -> Result<()> {
    const ROW: usize = 20 * merging::TILE;
    let rig = &merging::small(rig)?;
    let grade = unsafe { Grade::by(layered::OPERATOR) }.row_len(ROW as u64).max_len(3 * ROW as u64);
    let (grade, mut keys) =
        (grade.build(rig.device())?, Pattern::Random.keys::<layered::Key>(3 * ROW));
    for (index, key) in keys[ROW..2 * ROW].iter_mut().enumerate() {
        (key.layer, key.depth) = (0, if index % 3 == 0 { f32::NAN } else { key.depth });
    }
    let (source, order) = (rig.guarded(&keys, 0)?, rig.guarded(&[0; 3 * ROW], 0)?);
    let (all, scratch) = (Len::Host(3 * ROW as u64), rig.scratch(grade.scratch())?);
    rig.run(|rec| grade.record(rec, source.slice, order.slice, all, scratch.slice))?;
    let mut order = order.read()?;
    order[ROW..2 * ROW].sort();
    let sound = |row: usize| Order::default().grade(&keys[row * ROW..][..ROW]);
    same("the rows", &order, &[sound(0), (0..ROW as u32).collect(), sound(2)].concat())
}

fn refusals(rig: &Rig) -> Result<()> {
    let sort = || unsafe { Sort::by(layered::OPERATOR) }.max_len(10);
    expect_error(sort().algorithm(Algorithm::Radix).build(rig.device()), "only by quicksort")?;
    expect_error(sort().bits(0..8).build(rig.device()), "no bit range")
}
