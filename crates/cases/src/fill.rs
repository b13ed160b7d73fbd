//! Cases for fill.

use std::fmt::Debug;

use anyhow::Result;
use bytemuck::Pod;
use vkprim::{Fill, Len};
use vkprim_suite::probe::{self, Probe};
use vkprim_suite::scan::numbers::random_bits;
use vkprim_suite::{Case, Depth, Rig, expect_error, same};

/// Some tiles, and a part of one.
const LEN: usize = 5003;

pub fn cases() -> Vec<Case> {
    let case = Case::in_group("fill");
    vec![
        case("words", Depth::Brief, matches_the_cpu::<u32>),
        case("3_bytes", Depth::Brief, matches_the_cpu::<[u8; 3]>),
        case("bytes", Depth::Normal, matches_the_cpu::<u8>),
        case("2_bytes", Depth::Normal, matches_the_cpu::<u16>),
        case("12_bytes", Depth::Normal, matches_the_cpu::<[u32; 3]>),
        case("64_bytes", Depth::Normal, matches_the_cpu::<[u32; 16]>),
        case("few_workgroups_take_all_tiles", Depth::Normal, |rig| {
            matches_the_cpu::<u64>(&rig.limited(|limits| limits.max_workgroups = 2)?)
        }),
        case("moves_what_cost_says", Depth::Normal, moves_what_cost_says),
        case("bad_arguments_are_refused", Depth::Normal, bad_arguments_are_refused),
    ]
}

fn matches_the_cpu<T: Pod + Debug>(rig: &Rig) -> Result<()> {
    let fill = Fill::values::<T>().build(rig.device())?;
    let (before, value) = (random_bits::<T>(LEN, 1), random_bits::<T>(1, 2)[0]);
    for (offset, len) in [0, 1, 2, 3, 1024, 1025, LEN, LEN + 9].into_iter().enumerate() {
        let (count, filled) = (rig.guarded(&[len as u32], 1)?, len.min(LEN));
        for given in [Len::Host(filled as u64), Len::Device(count.slice)] {
            let target = rig.guarded(&before, offset + 1)?;
            rig.run(|rec| fill.record(rec, target.slice, value, given))?;
            same("target", &target.read()?, &[&vec![value; filled], &before[filled..]].concat())?;
        }
    }
    Ok(())
}

fn moves_what_cost_says(rig: &Rig) -> Result<()> {
    let probe = Probe::new(rig)?;
    let fill = Fill::values::<u64>().build(probe.rig.device())?;
    let (target, len) = (rig.guarded(&[0u64; LEN], 1)?, LEN as u64);
    probe.rig.run(|rec| fill.record(rec, target.slice, 1, Len::Host(len)))?;
    same("bytes", &[probe::bytes(&probe.take()?, |_| true)], &[fill.cost(len).data_bytes])
}

fn bad_arguments_are_refused(rig: &Rig) -> Result<()> {
    expect_error(Fill::values::<()>().build(rig.device()), "elements of 0 bytes")?;
    expect_error(Fill::values::<[u32; 17]>().build(rig.device()), "elements of 68 bytes")?;
    let (fill, words) = (Fill::values::<u32>().build(rig.device())?, rig.guarded(&[0u32; 4], 0)?);
    let run = |target, len| rig.run(|rec| fill.record(rec, target, 1, len));
    expect_error(run(words.slice, Len::Host(5)), "target holds 4")?;
    expect_error(run(words.slice, Len::Device(words.slice)), "overlap")?;
    expect_error(run(words.slice.bytes().slice(2..)?.cast(), Len::Host(1)), "not a multiple of 4")
}
