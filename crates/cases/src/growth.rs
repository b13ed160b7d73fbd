//! An operation that is built for many elements runs a few in the scratch of a few.

use anyhow::{Result, ensure};
use vkprim::{
    Bincount, Bytes, Len, ProfileEntry, Recorder, Reduce, Scan, Scratch, Select, Summation,
};
use vkprim_suite::scan::numbers::random_bits;
use vkprim_suite::{Case, Depth, Rig, expect_error, same};

pub const MAX_LEN: u64 = 1 << 21;
pub const LEN: usize = 10_001;
const HOST_LEN: Len = Len::Host(LEN as u64);

pub fn cases() -> Vec<Case> {
    let case = |name, check: fn(&Rig) -> Result<()>| {
        Case::new(format!("{name}/scratch_follows_the_length"), Depth::Normal, check)
    };
    vec![
        case("scan", scan),
        case("reduce", reduce),
        case("select", select),
        case("bincount", bincount),
    ]
}

/// Runs `work` in exactly the scratch `needed`, which must be less than `most`, and enough.
fn run_in(
    rig: &Rig,
    [needed, most]: [Scratch; 2],
    work: impl Fn(&mut Recorder, Bytes) -> vkprim::Result<()>,
) -> Result<()> {
    ensure!(needed.size < most.size, "{needed:?} is no less than {most:?}");
    let scratch = rig.scratch(needed)?;
    let short = scratch.slice.slice(..needed.size - 1)?;
    expect_error(rig.run(|rec| work(rec, short)), "scratch holds")?;
    rig.run(|rec| work(rec, scratch.slice))?;
    scratch.read().map(drop)
}

fn scan(rig: &Rig) -> Result<()> {
    let scan = Scan::sum::<u32>().max_len(MAX_LEN).build(rig.device())?;
    let needs = [scan.scratch_for(LEN as u64), scan.scratch()];
    let (ones, sums) = (rig.guarded(&[1; LEN], 0)?, rig.guarded(&[0; LEN], 0)?);
    let count = rig.guarded(&[u32::MAX], 0)?;
    run_in(rig, needs, |rec, scratch| scan.record(rec, ones.slice, sums.slice, HOST_LEN, scratch))?;
    let len = Len::Device(count.slice);
    run_in(rig, needs, |rec, scratch| scan.record_in_place(rec, ones.slice, len, scratch))?;
    let expected = Vec::from_iter(1..=LEN as u32);
    same("sums", &sums.read()?, &expected)?;
    same("sums in place", &ones.read()?, &expected)
}

fn reduce(rig: &Rig) -> Result<()> {
    let reduce = Reduce::sum::<u32>().max_len(MAX_LEN).build(rig.device())?;
    let (ones, sum) = (rig.guarded(&[1; LEN], 0)?, rig.guarded(&[0], 0)?);
    run_in(rig, [reduce.scratch_for(LEN as u64), reduce.scratch()], |rec, scratch| {
        reduce.record(rec, ones.slice, sum.slice, HOST_LEN, scratch)
    })?;
    same("the sum", &sum.read()?, &[LEN as u32])
}

fn select(rig: &Rig) -> Result<()> {
    let select = Select::indices().max_len(MAX_LEN).build(rig.device())?;
    let (flags, kept) = (rig.guarded(&[1; LEN], 0)?, rig.guarded(&[0; LEN], 0)?);
    let count = rig.guarded(&[0], 0)?;
    run_in(rig, [select.scratch_for(LEN as u64), select.scratch()], |rec, scratch| {
        select.record_indices(rec, flags.slice, kept.slice, count.slice, HOST_LEN, scratch)
    })?;
    same("indices", &kept.read()?, &Vec::from_iter(0..LEN as u32))
}

/// By a sort, and by a partition.
fn bincount(rig: &Rig) -> Result<()> {
    const BINS: u32 = 20_000;
    let rig = &rig.tuned(ProfileEntry::new("bincount.partition").set("enabled", 1))?;
    let bins = Vec::from_iter(random_bits::<u32>(LEN, 1).iter().map(|word| word % BINS));
    let mut expected = vec![0f32; BINS as usize];
    bins.iter().for_each(|&bin| expected[bin as usize] += 0.5);
    let (values, weights) = (rig.guarded(&bins, 0)?, rig.guarded(&[0.5; LEN], 0)?);
    for summation in [Summation::InputOrder, Summation::OrderFree] {
        let bincount = Bincount::values::<u32>(BINS.into()).weights::<f32>().summation(summation);
        let bincount = bincount.max_len(MAX_LEN).build(rig.device())?;
        let sums = rig.guarded(&[9.0; BINS as usize], 0)?;
        run_in(rig, [bincount.scratch_for(LEN as u64), bincount.scratch()], |rec, scratch| {
            let (values, weights) = (values.slice, weights.slice);
            bincount.record_weighted(rec, values, weights, sums.slice, None, HOST_LEN, scratch)
        })?;
        same("sums", &sums.read()?, &expected)?;
    }
    Ok(())
}
