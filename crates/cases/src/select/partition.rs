//! Cases for partition, and for selection by a predicate.

use std::fmt::Debug;

use anyhow::{Context, Result};
use bytemuck::Pod;
use vkprim::{Len, Select};
use vkprim_suite::Depth::{Brief, Normal};
use vkprim_suite::operators::inside;
use vkprim_suite::probe::Probe;
use vkprim_suite::scan::numbers::{AnyLen, lengths, random_bits};
use vkprim_suite::select::{flags, twin};
use vkprim_suite::{Case, Rig, expect_error, same};

use super::cases::{TILE, entry};
use crate::scan::check_cost_with_look_back;

pub fn cases() -> Vec<Case> {
    vec![
        Case::new("select/a_partition_keeps_both_orders", Brief, |rig| {
            check::<u32>(&rig.withholding(entry(), 4)?, &lengths(TILE, 9))
        }),
        Case::new("select/a_partition_moves_elements_of_any_size", Normal, |rig| {
            check::<[u32; 3]>(rig, &[9, 10_001])?;
            check::<[u8; 3]>(&rig.tuned(entry())?, &[1, 2, 3 * TILE + 1])
        }),
        Case::new("select/a_partition_reads_the_flags_twice", Normal, cost),
        Case::new("select/a_predicate_needs_no_flags", Brief, predicate),
    ]
}

fn partitioned<T: Copy>(input: &[T], flags: &[u32]) -> Vec<T> {
    let others = Vec::from_iter(flags.iter().map(|&flag| u32::from(flag == 0)));
    [twin(input, flags), twin(input, &others)].concat()
}

fn check<T: Pod + Debug>(rig: &Rig, lengths: &[usize]) -> Result<()> {
    let most = lengths.iter().max().map_or(0, |len| len + 9);
    let partition = Select::values::<T>().partition().max_len(most as u64).build(rig.device())?;
    let (input, scratch) = (random_bits::<T>(most, 1), rig.scratch(partition.scratch())?);
    let (source, output, count) =
        (rig.guarded(&input, 1)?, rig.output(most, 3)?, rig.output(1, 1)?);
    for &len in lengths {
        for (percent, on_device) in [(0, true), (40, false), (97, true), (100, false)] {
            let flags = flags(most, percent);
            let (marks, given) = (rig.guarded(&flags, 1)?, AnyLen::new(rig, len, on_device)?);
            rig.run(|rec| {
                partition.record(
                    rec,
                    source.slice,
                    marks.slice,
                    output.slice,
                    count.slice,
                    given.len,
                    scratch.slice,
                )
            })?;
            count.holds("the count", &[twin(&input[..len], &flags).len() as u32])?;
            output
                .holds("the output", &partitioned(&input[..len], &flags))
                .with_context(|| format!("{percent}% of {len}"))?;
        }
    }
    scratch.read().map(drop)
}

fn cost(rig: &Rig) -> Result<()> {
    let probe = Probe::patient(rig, entry())?;
    let (rig, len) = (&probe.rig, 9 * TILE + 1);
    let describe = || Select::indices().partition().max_len(len as u64);
    expect_error(describe().also_wanted().build(rig.device()), "no also_wanted")?;
    let (partition, flags) = (describe().build(rig.device())?, flags(len, 50));
    let (marks, scratch) = (rig.guarded(&flags, 0)?, rig.scratch(partition.scratch())?);
    let (output, count, all) = (rig.output(len, 0)?, rig.output(1, 0)?, Len::Host(len as u64));
    let record = |rec: &mut vkprim::Recorder, output| {
        partition.record_indices(rec, marks.slice, output, count.slice, all, scratch.slice)
    };
    let short = output.slice.slice(1..)?;
    expect_error(rig.run(|rec| record(rec, short)), "output holds")?;
    check_cost_with_look_back(
        &probe,
        partition.cost(len as u64, 0),
        &["flags", "target", "count"],
        |rec| record(rec, output.slice),
    )?;
    output.holds("the indices", &partitioned(&Vec::from_iter(0..len as u32), &flags))?;
    same("on slices", &rig.gpu.partition(&[5, 6, 7], &[0, 0, 1])?.0, &[7, 5, 6])
}

fn predicate(rig: &Rig) -> Result<()> {
    const LEN: usize = 9 * TILE + 1;
    let (rig, mut rng) = (&rig.withholding(entry(), 4)?, fastrand::Rng::with_seed(1));
    let mut sphere = |_| inside::Element {
        centre: [0; 3].map(|_| rng.i32(-99..99) as f32),
        radius: rng.i32(0..9) as f32,
    };
    let spheres = Vec::from_iter((0..LEN).map(&mut sphere));
    let params = inside::Params {
        plane: [1.0, -2.0, 0.0, 7.0],
        all_from: LEN as u32 - 50,
        ..Default::default()
    };
    let passes = |(sphere, index): (&inside::Element, u32)| {
        u32::from(
            index >= params.all_from
                || sphere.centre[0] - 2.0 * sphere.centre[1] + 7.0 >= -sphere.radius,
        )
    };
    let flags = Vec::from_iter(spheres.iter().zip(0..).map(passes));
    let (source, count, given) =
        (rig.guarded(&spheres, 1)?, rig.output(1, 0)?, AnyLen::new(rig, LEN, true)?);
    // SAFETY: the predicate has no loops, arrays, optional features or state.
    let describe = || unsafe { Select::by(inside::OPERATOR) }.max_len(LEN as u64);

    let cull = describe().indices().build(rig.device())?.with(&params)?;
    let (visible, scratch) = (rig.output(LEN, 1)?, rig.scratch(cull.scratch())?);
    rig.run(|rec| {
        cull.record(rec, source.slice, visible.slice, count.slice, given.len, scratch.slice)
    })?;
    let expected = twin(&Vec::from_iter(0..LEN as u32), &flags);
    count.holds("the count", &[expected.len() as u32])?;
    visible.holds("the indices", &expected)?;
    if rig.depth == Brief {
        return Ok(());
    }
    let partition = describe().partition().build(rig.device())?.with(&params)?;
    let (output, scratch) = (rig.output(LEN, 1)?, rig.scratch(partition.scratch())?);
    rig.run(|rec| {
        partition.record(rec, source.slice, output.slice, count.slice, given.len, scratch.slice)
    })?;
    output.holds("the spheres", &partitioned(&spheres, &flags))
}
