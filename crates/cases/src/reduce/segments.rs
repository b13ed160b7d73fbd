//! Cases for segmented reductions.

use std::fmt::Debug;

use anyhow::{Result, ensure};
use bytemuck::Pod;
use vkprim::{Commands, Len, Reduce, ReduceBuilder, Segments, testing};
use vkprim_suite::operators::affine;
use vkprim_suite::probe::{self, Probe};
use vkprim_suite::reduce::twin;
use vkprim_suite::scan::affine::{IDENTITY, affine_maps, compose};
use vkprim_suite::scan::numbers::{AnyLen, random_bits};
use vkprim_suite::{Case, Depth, Rig, barriers, expect_error, same};

use super::{TILE, small};

pub fn cases() -> Vec<Case> {
    let case = Case::in_group("reduce/segments");
    vec![
        case("of_any_length_keep_their_order", Depth::Brief, keep_their_order),
        case("match_the_cpu", Depth::Normal, match_the_cpu),
        case("one_long_or_many_short_are_both_right", Depth::Normal, one_long_or_many_short),
        case("are_read_once_and_bad_offsets_stay_in_bounds", Depth::Normal, reads),
        case("cost_follows_the_used_range_not_the_capacity", Depth::Normal, used_range),
        case("an_output_that_may_be_too_short_is_refused", Depth::Normal, short_output),
    ]
}

/// They start above 0, and have empty segments and ones that end on and beside a tile's edge.
fn mixed_offsets() -> Vec<u32> {
    let mut offsets = vec![3, 3, 4, 67, 131, 640, 1280, TILE as u32, 3 * TILE as u32];
    let mut rng = fastrand::Rng::with_seed(1);
    // Some for each size of team.
    for index in 0..210 {
        let most = [3, 70, 400, 70, 4 * TILE as u32, 1200][index % 6];
        offsets.push(offsets[offsets.len() - 1] + rng.u32(0..most));
    }
    offsets
}

fn check<T: Pod, R: Pod + Debug>(
    rig: &Rig,
    reduce: ReduceBuilder<T, R>,
    input: &[T],
    offsets: &[u32],
    twin: impl Fn(&[T], u32) -> R,
) -> Result<()> {
    let most = offsets.len() - 1;
    let reduce =
        reduce.max_len(input.len() as u64).max_segments(most as u64).build(rig.device())?;
    let (sources, bounds) =
        ([rig.guarded(input, 0)?, rig.guarded(input, 1)?], rig.guarded(offsets, 3)?);
    let scratch = rig.scratch(reduce.scratch())?;
    for (count, on_device) in [(most, false), (most.div_ceil(2), true), (0, true), (0, false)] {
        let mut expected = random_bits::<R>(most, 2);
        let (output, len) = (rig.guarded(&expected, 1)?, AnyLen::new(rig, count, on_device)?);
        rig.run(|rec| {
            let (source, bounds) = (sources[usize::from(on_device)].slice, bounds.slice);
            reduce.record(
                rec,
                source,
                output.slice,
                Segments::new(bounds).count(len.len),
                scratch.slice,
            )
        })?;
        for (result, range) in expected.iter_mut().zip(offsets.windows(2)).take(count) {
            *result = twin(&input[range[0] as usize..range[1] as usize], range[0]);
        }
        same("segments", &output.read()?, &expected)?;
    }
    scratch.read().map(drop)
}

fn keep_their_order(rig: &Rig) -> Result<()> {
    let offsets = mixed_offsets();
    let maps = affine_maps(offsets[offsets.len() - 1] as usize + 5);
    // SAFETY: the operator has no loops, arrays or optional features.
    let reduce = unsafe { Reduce::custom(affine::OPERATOR) };
    check(&small(rig)?, reduce, &maps, &offsets, |x, _| x.iter().copied().fold(IDENTITY, compose))
}

fn match_the_cpu(rig: &Rig) -> Result<()> {
    let (rig, offsets) = (&small(rig)?, mixed_offsets());
    let len = offsets[offsets.len() - 1] as usize;
    let index = |x: &[f32], first| twin::argmin(x).saturating_add(first);
    check(rig, Reduce::argmin().absolute(), &random_bits(len, 1), &offsets, index)?;
    check(rig, Reduce::argmin::<f32>(), &random_bits(len, 1), &offsets, |x, _| twin::argmin(x))?;
    let (keys, input) = ([4u32, 4, 9, 9], [1.0f32, 2.0, 4.0, 3.0]);
    let of_runs = |reduce| rig.gpu.reduce_by_key(reduce, &keys, &input).map(|found| found.1);
    same("indices in runs", &of_runs(Reduce::argmin())?, &[0, 1])?;
    same("absolute indices in runs", &of_runs(Reduce::argmin().absolute())?, &[0, 3])?;
    let in_rows = rig.gpu.reduce_rows(Reduce::argmin().absolute(), &input, 2)?;
    same("absolute indices in rows", &in_rows, &[0, 3])?;
    let bounds = |x: &[[i32; 2]], _| [twin::channels(x, twin::min), twin::channels(x, twin::max)];
    check(rig, Reduce::min_max(), &random_bits(len, 2), &offsets, bounds)?;
    check(rig, Reduce::sum::<u32>(), &[], &[0, 0, 0], |_, _| 0)?;
    let means = rig.gpu.reduce_segments(Reduce::mean(), &[1, 2, 6, 9i32], &[0, 2, 2, 4])?;
    ensure!(means[0] == 1.5 && means[1].is_nan() && means[2] == 7.5, "the means are {means:?}");
    expect_error(rig.gpu.reduce_segments(Reduce::sum(), &[1u32; 4], &[0, 3, 2]), "offset 2 is 2")?;
    expect_error(rig.gpu.reduce_segments(Reduce::sum(), &[1u32; 4], &[0, 5]), "offset 1 is 5")
}

fn one_long_or_many_short(rig: &Rig) -> Result<()> {
    let input = random_bits::<u32>(if rig.depth == Depth::Full { 1 << 24 } else { 1 << 21 }, 3);
    let sum = |x: &[u32], _| twin::sum(x);
    // The device's own tiles, with ranges that fold the grids.
    let rig = &rig.limited(|limits| limits.max_workgroups = 20)?;
    check(rig, Reduce::sum(), &input, &[1, input.len() as u32 - 1], sum)?;
    check(rig, Reduce::sum(), &input[..1 << 18], &Vec::from_iter(0..=1 << 18), sum)?;
    // Batches of 40, which is no whole number of the runs in which segments are dealt out.
    check(rig, Reduce::sum(), &input[..1 << 18], &Vec::from_iter((0..1 << 18).step_by(400)), sum)?;
    // Batched as segments of one element are, with the long ones together.
    let lumpy: Vec<u32> = (0..=1 << 18).map(|i: u32| i.min(260) * 1000).collect();
    check(rig, Reduce::sum(), &input[..1 << 18], &lumpy, sum)
}

fn reads(rig: &Rig) -> Result<()> {
    let probe = Probe::new(&small(rig)?)?;
    let (rig, good) = (&probe.rig, mixed_offsets());
    let (len, count) = (u64::from(good[good.len() - 1]), good.len() as u64 - 1);
    let reduce = Reduce::sum::<u32>().max_len(len).max_segments(count).build(rig.device())?;
    let (input, output) = (rig.guarded(&vec![1; len as usize], 0)?, rig.guarded(&good[1..], 0)?);
    let scratch = rig.scratch(reduce.scratch())?;
    let run = |offsets: &[u32], count| {
        let offsets = rig.guarded(offsets, 0)?;
        let mut commands = rig.record(|rec| {
            let (input, count) = (input.slice, Len::Host(count));
            reduce.record(
                rec,
                input,
                output.slice,
                Segments::new(offsets.slice).count(count),
                scratch.slice,
            )
        })?;
        barriers::check_each_is_needed(testing::trace(&commands))?;
        commands.submit()?;
        output.read()?;
        anyhow::Ok((probe.take()?, dispatches(&commands)))
    };
    let (whole, threes) = ([0, len as u32], Vec::from_iter((0..=count as u32).map(|i| 3 * i)));
    for offsets in [&good[..], &whole, &threes] {
        let count = offsets.len() as u64 - 1;
        let covered = u64::from(offsets[offsets.len() - 1] - offsets[0]);
        let ((traffic, dispatches), cost) =
            (run(offsets, count)?, reduce.cost_of_segments(covered, count));
        let moved = |names: [&str; 2]| probe::bytes(&traffic, |t| names.contains(&t.binding));
        same("dispatches", &[dispatches], &[reduce.cost_of_segments(len, count).dispatches])?;
        same(
            "data bytes",
            &[moved(["source", "target"]), cost.data_bytes],
            &[4 * (covered + count); 2],
        )?;
        let status = moved(["segment_offsets", "partials"]);
        ensure!(
            (cost.status_bytes / 2..=cost.status_bytes).contains(&status),
            "{count} segments moved {status} status bytes, and {cost:?} is stated"
        );
    }
    let wild: Vec<u32> = random_bits::<u32>(good.len(), 1).iter().map(|x| x >> (x % 20)).collect();
    run(&wild, count)?;
    expect_error(run(&good[1..], count), "one offset more")?;
    expect_error(run(&good, count + 1), "raise max_segments")?;
    an_input_over_max_len_is_refused(rig)
}

fn an_input_over_max_len_is_refused(rig: &Rig) -> Result<()> {
    let reduce = Reduce::sum::<u32>().max_len(2).max_segments(1).build(rig.device())?;
    let (input, offsets) = (rig.guarded(&[1u32; 3], 0)?, rig.guarded(&[0u32, 3], 0)?);
    let (output, scratch) = (rig.guarded(&[0u32], 0)?, rig.scratch(reduce.scratch())?);
    let segments = Segments::new(offsets.slice);
    let refused =
        rig.run(|rec| reduce.record(rec, input.slice, output.slice, segments, scratch.slice));
    expect_error(refused, "raise max_len")
}

pub fn dispatches(commands: &Commands) -> u32 {
    let steps = testing::trace(commands).iter();
    steps.filter(|step| matches!(step, testing::Step::Dispatch { .. })).count() as u32
}

/// Every invocation reads the plan, so the traffic also counts the workgroups that were launched.
fn used_range(rig: &Rig) -> Result<()> {
    let probe = Probe::new(&small(rig)?)?;
    let (rig, count) = (&probe.rig, AnyLen::new(rig, 10, true)?);
    let traffic_in = |capacity: u64, first: u32| {
        let reduce = Reduce::sum::<u32>().max_len(capacity).max_segments(capacity / 2);
        let reduce = reduce.build(rig.device())?;
        let (input, scratch) = (rig.gpu.buffer(capacity)?, rig.scratch(reduce.scratch())?);
        let (offsets, output) = (rig.gpu.buffer(capacity / 2 + 1)?, rig.gpu.buffer(capacity / 2)?);
        rig.gpu.write(input.slice().slice(first.into()..u64::from(first) + 1000)?, &[1; 1000])?;
        rig.gpu.write(
            offsets.slice().slice(..11)?,
            &Vec::from_iter((0..=10).map(|i| first + 100 * i)),
        )?;
        rig.run(|rec| {
            let (input, offsets, output) = (input.slice(), offsets.slice(), output.slice());
            reduce.record(
                rec,
                input,
                output,
                Segments::new(offsets).count(count.len),
                scratch.slice,
            )
        })?;
        same("the sums", &rig.gpu.read(output.slice().slice(..10)?)?, &[100; 10])?;
        anyhow::Ok(probe::bytes(&probe.take()?, |_| true))
    };
    let large = [traffic_in(1 << 24, 0)?, traffic_in(1 << 24, 1 << 23)?];
    same("bytes moved in a large and a small capacity", &large, &[traffic_in(1000, 0)?; 2])
}

fn short_output(rig: &Rig) -> Result<()> {
    let reduce = Reduce::sum::<u32>().max_len(4).max_segments(3).build(rig.device())?;
    let (offsets, count) = (rig.guarded(&[0, 1, 2, 4], 0)?, AnyLen::new(rig, 3, true)?);
    let (output, scratch) = (rig.output(2, 0)?, rig.scratch(reduce.scratch())?);
    let segments = Segments::new(offsets.slice).count(count.len);
    expect_error(
        rig.run(|rec| reduce.record(rec, offsets.slice, output.slice, segments, scratch.slice)),
        "may give 3 segments but output holds 2",
    )
}
