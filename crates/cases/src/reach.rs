//! Custom operators that read more buffers, take large parameters, or have 16-bit elements.

use anyhow::Result;
use vkprim::{F16, Len, Reduce, RunSlices, Scan, Select};
use vkprim_suite::operators::{looked_up, peak};
use vkprim_suite::probe::Probe;
use vkprim_suite::scan::numbers::random_bits;
use vkprim_suite::{Case, Depth, Rig, expect_error};

const LEN: usize = 9001;
const ALL: Len = Len::Host(LEN as u64);

pub fn cases() -> Vec<Case> {
    let case = Case::in_group("reach");
    vec![
        case("a_predicate_looks_at_its_neighbours", Depth::Normal, peaks),
        case("sums_look_up_tables_and_take_two_matrices", Depth::Brief, looked_up_sums),
    ]
}

/// Whole numbers that 16-bit floats hold.
fn samples() -> (Vec<f32>, Vec<F16>) {
    let samples = random_bits::<u8>(LEN, 1).into_iter().map(f32::from);
    samples.map(|sample| (sample, F16::from_f32(sample))).unzip()
}

fn peaks(rig: &Rig) -> Result<()> {
    let (samples, halves) = samples();
    let is_peak = |&at: &usize| samples[at] > samples[at - 1].max(samples[at + 1]);
    let peaks = Vec::from_iter((1..LEN - 1).filter(is_peak));
    let (input, count) = (rig.guarded(&samples, 1)?, rig.output(1, 0)?);
    // SAFETY: here and below, the GLSL has no loops, optional features or indices that vary.
    let describe = || unsafe { Select::by(peak::OPERATOR) }.max_len(LEN as u64);

    let find = describe().indices().build(rig.device())?;
    let (places, scratch) = (rig.output(LEN, 1)?, rig.scratch(find.scratch())?);
    let run = |find: &vkprim::Filter<f32, u32>| {
        rig.run(|rec| find.record(rec, input.slice, places.slice, count.slice, ALL, scratch.slice))
    };
    run(&find.using(input.slice))?;
    count.holds("the count", &[peaks.len() as u32])?;
    places.holds("the places", &Vec::from_iter(peaks.iter().map(|&at| at as u32)))?;
    expect_error(run(&find), "give `using` a slice")?;
    expect_error(run(&find.using(input.slice.cast::<u64>())), "Extra has 4 bytes")?;
    expect_error(run(&find.using(places.slice)), "overlap")?;

    let keep = describe().stored_as::<F16>().build(rig.device())?.using(input.slice);
    let (narrow, kept) = (rig.guarded(&halves, 1)?, rig.output(LEN, 1)?);
    let scratch = rig.scratch(keep.scratch())?;
    rig.run(|rec| keep.record(rec, narrow.slice, kept.slice, count.slice, ALL, scratch.slice))?;
    kept.holds("the peaks", &Vec::from_iter(peaks.iter().map(|&at| halves[at])))
}

fn looked_up_sums(rig: &Rig) -> Result<()> {
    let probe = Probe::new(rig)?;
    let (rig, (samples, halves)) = (&probe.rig, samples());
    // Some rows are past the table's end, and the last elements have no row of their own.
    let (table, mut rows) = (random_bits::<[u32; 4]>(200, 2), random_bits::<u32>(LEN - 9, 3));
    rows.iter_mut().skip(1).for_each(|row| *row %= 210);
    let mut params = looked_up::Params { first: [[0.0; 4]; 4], second: [[0.0; 4]; 4] };
    (params.first[0][1], params.second[3][3]) = (3.0, 40.0);
    let term = |at: usize| {
        let weight = table[(rows[at.min(rows.len() - 1)] as usize).min(table.len() - 1)][2];
        (samples[at] as u32).wrapping_mul(weight).wrapping_add(43)
    };
    let sums = (0..LEN).scan(0u32, |sum, at| {
        *sum = sum.wrapping_add(term(at));
        Some(*sum)
    });
    let sums = Vec::from_iter(sums);
    let (input, narrow) = (rig.guarded(&samples, 1)?, rig.guarded(&halves, 1)?);
    let (rows, table, output) =
        (rig.guarded(&rows, 3)?, rig.guarded(&table, 1)?, rig.output(LEN, 1)?);

    let scan = unsafe { Scan::custom(looked_up::OPERATOR) }.stored_as::<F16>().max_len(LEN as u64);
    let scan = scan.build(rig.device())?.with(&params)?.using(rows.slice).using_second(table.slice);
    let scratch = rig.scratch(scan.scratch())?;
    rig.run(|rec| scan.record(rec, narrow.slice, output.slice, ALL, scratch.slice))?;
    output.holds("the scan", &sums)?;

    let describe = || unsafe { Reduce::custom(looked_up::OPERATOR) }.max_len(LEN as u64);
    let sum = describe().stored_as::<F16>().build(rig.device())?;
    let sum = sum.using(rows.slice).using_second(table.slice).with(&params)?;
    let scratch = rig.scratch(sum.scratch())?;
    rig.run(|rec| sum.record(rec, narrow.slice, output.slice, ALL, scratch.slice))?;
    output.holds("the sum", &sums[LEN - 1..])?;

    if rig.depth > Depth::Brief {
        let keyed = describe().by_key::<u32>().build(rig.device())?.with(&params)?;
        let keyed = keyed.using(rows.slice).using_second(table.slice);
        let keys = rig.guarded(&Vec::from_iter((0..LEN).map(|at| u32::from(at > 9))), 0)?;
        let (count, scratch) = (rig.output(1, 0)?, rig.scratch(keyed.scratch())?);
        let runs = RunSlices::new(count.slice);
        rig.run(|rec| {
            keyed.record(rec, keys.slice, input.slice, output.slice, runs, ALL, scratch.slice)
        })?;
        output.holds("the sums by key", &[sums[9], sums[LEN - 1].wrapping_sub(sums[9])])?;
    }
    probe.take().map(drop)
}
