//! Cases for scans and reductions by key.

use anyhow::{Context, Result};
use vkprim::{Len, Reduce, RunSlices, Scan, testing};
use vkprim_suite::Depth::Normal;
use vkprim_suite::operators::affine;
use vkprim_suite::runs::{in_runs, twin};
use vkprim_suite::scan::affine::{IDENTITY, affine_maps, compose};
use vkprim_suite::scan::numbers::{AnyLen, summable};
use vkprim_suite::scan::{self, Op};
use vkprim_suite::sort::twin::{Order, gather};
use vkprim_suite::{Case, Depth, Rig, barriers, expect_error, reduce, same};

use super::{TILE, small_entry};

const MOST: usize = 30 * TILE + 1;
const LENS: [(usize, bool); 5] = [(0, false), (0, true), (1, false), (5000, true), (MOST, false)];

pub fn cases() -> Vec<Case> {
    vec![
        Case::new("runs/reduce_by_key_keeps_the_order", Depth::Brief, reduce_in_order),
        Case::new("runs/scan_by_key_keeps_the_order", Depth::Brief, scan_in_order),
        Case::new("runs/by_key_with_built_in_operators", Normal, built_in),
        Case::new("runs/reduce_by_key_takes_the_runs_that_fit", Normal, what_fits),
    ]
}

/// The parts of `input` whose `keys` are equal.
fn parts<'a, T>(keys: &[u32], input: &'a [T]) -> Vec<&'a [T]> {
    let offsets = twin(keys, &Order::default());
    offsets.windows(2).map(|ends| &input[ends[0] as usize..ends[1] as usize]).collect()
}

fn reduce_in_order(rig: &Rig) -> Result<()> {
    let (rig, maps) = (&rig.tuned(small_entry())?, affine_maps(MOST));
    // SAFETY: here and below, the operator has no loops, arrays or optional features.
    let reduce = unsafe { Reduce::custom(affine::OPERATOR) }
        .by_key::<u32>()
        .max_len(MOST as u64)
        .build(rig.device())?;
    let (input, scratch) = (rig.guarded(&maps, 1)?, rig.scratch(reduce.scratch())?);
    let (output, firsts, count) = (rig.output(MOST, 1)?, rig.output(MOST, 0)?, rig.output(1, 1)?);
    let runs = RunSlices::new(count.slice).keys(firsts.slice);
    for (keys, (len, on_device)) in [3, 9000]
        .map(|longest| in_runs::<u32>(MOST, longest))
        .iter()
        .flat_map(|keys| LENS.map(|len| (keys, len)))
    {
        let (source, given) = (rig.guarded(keys, 0)?, AnyLen::new(rig, len, on_device)?);
        let mut commands = rig.record(|rec| {
            reduce.record(
                rec,
                source.slice,
                input.slice,
                output.slice,
                runs,
                given.len,
                scratch.slice,
            )
        })?;
        commands.submit()?;
        barriers::check_each_is_needed(testing::trace(&commands))?;
        let folded = |part: &[_]| part.iter().copied().fold(IDENTITY, compose);
        let expected = Vec::from_iter(parts(&keys[..len], &maps).into_iter().map(folded));
        count.holds("the count", &[expected.len() as u32])?;
        firsts.holds(
            "the keys",
            &gather(keys, &twin(&keys[..len], &Order::default())[..expected.len()]),
        )?;
        output.holds("the results", &expected).with_context(|| format!("{len} keys"))?;
    }
    scratch.read().map(drop)
}

fn scan_in_order(rig: &Rig) -> Result<()> {
    let (rig, maps) = (&rig.tuned(small_entry())?, affine_maps(MOST));
    let scan = unsafe { Scan::custom(affine::OPERATOR) }
        .exclusive()
        .by_key::<u32>()
        .max_len(MOST as u64)
        .build(rig.device())?;
    let (input, output, scratch) =
        (rig.guarded(&maps, 1)?, rig.output(MOST, 1)?, rig.scratch(scan.scratch())?);
    for (keys, (len, on_device)) in [3, 9000]
        .map(|longest| in_runs::<u32>(MOST, longest))
        .iter()
        .flat_map(|keys| LENS.map(|len| (keys, len)))
    {
        let (source, given) = (rig.guarded(keys, 0)?, AnyLen::new(rig, len, on_device)?);
        rig.run(|rec| {
            scan.record(rec, source.slice, input.slice, output.slice, given.len, scratch.slice)
        })?;
        let scanned = |part: &[_]| scan::twin(part.iter().copied(), IDENTITY, compose, true);
        let expected = Vec::from_iter(parts(&keys[..len], &maps).into_iter().flat_map(scanned));
        output.holds("the results", &expected).with_context(|| format!("{len} keys"))?;
    }
    scratch.read().map(drop)
}

fn built_in(rig: &Rig) -> Result<()> {
    let (keys, input) = (in_runs::<u32>(70_001, 1000), summable::<u32>(70_001, 1));
    let parts = parts(&keys, &input);
    let sums = Vec::from_iter(parts.iter().map(|part| reduce::twin::sum(part)));
    same("sums", &rig.gpu.reduce_by_key(Reduce::sum(), &keys, &input)?.1, &sums)?;
    let maxima = Vec::from_iter(parts.iter().flat_map(|part| Op::Max.twin(part, false)));
    same("maxima", &rig.gpu.scan_by_key(Scan::max(), &keys, &input)?, &maxima)?;
    expect_error(rig.gpu.scan_by_key(Scan::max(), &keys, &input[1..]), "70001 keys but 70000")?;
    expect_error(rig.gpu.scan_by_key(Scan::max().row_len(5), &keys, &input), "no rows")
}

fn what_fits(rig: &Rig) -> Result<()> {
    let reduce =
        Reduce::sum::<u32>().max_segments(3).by_key::<u32>().max_len(6).build(rig.device())?;
    let (keys, scratch) = (rig.guarded(&[1, 1, 2, 5, 5, 9], 0)?, rig.scratch(reduce.scratch())?);
    let (output, count) = (rig.output(6, 0)?, rig.output(2, 0)?);
    let run = |output, runs| {
        rig.run(|rec| {
            reduce.record(rec, keys.slice, keys.slice, output, runs, Len::Host(6), scratch.slice)
        })
    };
    expect_error(run(output.slice, RunSlices::new(count.slice)), "max_segments has room for 3")?;
    for (room, expected) in [(6, &[2, 2, 10][..]), (1, &[2]), (0, &[])] {
        run(output.slice.slice(..room)?, RunSlices::new(count.slice).also_wanted())?;
        count.holds("the count", &[expected.len() as u32, 4])?;
        output.holds("the sums", expected)?;
    }
    Ok(())
}
