//! The cases and the benchmark of fill.

use std::fmt::Debug;

use anyhow::Result;
use bytemuck::Pod;
use vkprim::{Buffer, Device, Fill, Gpu, Len, Recorder};

use crate::bench::{Benchmark, Built, Workload};
use crate::hardware::catalog::{Entry, Needs, entry};
use crate::probe::{self, Probe};
use crate::scan::bench::headline_log2;
use crate::scan::numbers::random_bits;
use crate::{Case, Depth, Rig, expect_error, same};

pub const OPERATION: crate::Operation =
    crate::Operation { cases, benchmarks, searches: |_| Vec::new(), catalog };

/// Some tiles, and a part of one.
const LEN: usize = 5003;

fn cases() -> Vec<Case> {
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

fn catalog() -> Vec<Entry> {
    fn of<T: Pod>(name: &str) -> Entry {
        entry(name, |device, len| {
            Ok(Needs { cost: Fill::values::<T>().build(device)?.cost(len), scratch_bytes: 0 })
        })
    }
    vec![of::<u32>("fill/u32"), of::<u8>("fill/u8"), of::<[u32; 3]>("fill/12-bytes")]
}

fn benchmarks(device: &Device) -> Vec<Benchmark> {
    let log2 = headline_log2(device, 4);
    vec![Benchmark::new("fill/u32", format!("2^{log2}"), move |gpu| {
        Ok(Filled(gpu.upload(&vec![0; 1 << log2])?))
    })]
}

struct Filled(Buffer<u32>);

const VALUE: u32 = 0x1234_5678;

impl Workload for Filled {
    fn items(&self) -> u64 {
        self.0.slice().len()
    }

    fn build(&self, gpu: &Gpu) -> Result<Built> {
        let (fill, target) = (Fill::values().build(gpu.device())?, self.0.slice());
        let cost = fill.cost(target.len());
        let record =
            move |rec: &mut Recorder| fill.record(rec, target, VALUE, Len::Host(target.len()));
        Ok(Built { cost, scratch_bytes: 0, record: Box::new(record) })
    }

    fn verify(&self, gpu: &Gpu) -> Result<()> {
        let len = self.items() as usize;
        same("the words", &gpu.read(self.0.slice())?, &vec![VALUE; len])?;
        Ok(gpu.write(self.0.slice(), &vec![0; len])?)
    }
}
