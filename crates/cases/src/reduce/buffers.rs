//! Cases for the reduction of a whole buffer.

use std::fmt::Debug;

use anyhow::{Context, Result, ensure};
use bytemuck::Pod;
use vkprim::{Features, Len, Reduce, ReduceBuilder, Reducible, Segments};
use vkprim_suite::operators::{affine, nearest};
use vkprim_suite::probe::Probe;
use vkprim_suite::reduce::twin;
use vkprim_suite::scan::affine::{IDENTITY, affine_maps, compose};
use vkprim_suite::scan::numbers::{AnyLen, Twin, lengths, random_bits, summable};
use vkprim_suite::{Case, Depth, Rig, expect_error, same};

use super::{TILE, small};
use crate::scan::check_cost;
use crate::scan::custom::{NONE_NEAR, particles};

pub fn cases() -> Vec<Case> {
    use Depth::{Brief, Full, Normal};
    let case = Case::in_group("reduce");
    vec![
        case("integer_sums_widen_on_any_device", Brief, integer_sums_widen),
        case("the_first_index_wins_a_tie", Brief, the_first_index_wins_a_tie),
        case("nan_is_skipped_and_zeros_are_ordered", Normal, nan_is_skipped),
        case("f32_matches_the_cpu", Normal, every_operator::<f32>),
        case("i64_matches_the_cpu", Normal, every_operator::<i64>),
        case("u32_matches_the_cpu", Full, every_operator::<u32>),
        case("i32_matches_the_cpu", Full, every_operator::<i32>),
        case("u64_matches_the_cpu", Full, every_operator::<u64>),
        case("f64_matches_the_cpu", Normal, every_operator::<f64>),
        case("means_are_close_and_never_overflow", Normal, means_are_close),
        case("vectors_and_fields_are_reduced_by_channel", Normal, vectors_and_fields),
        case("float_sums_give_the_same_bits_every_time", Normal, float_sums_repeat),
        case("a_custom_operator_need_not_commute", Brief, need_not_commute),
        case("a_custom_operator_takes_parameters", Normal, takes_parameters),
        case("one_recording_serves_every_device_length", Brief, one_recording_serves_every_length),
        case("the_input_is_read_once", Normal, the_input_is_read_once),
        case("bad_arguments_are_refused", Normal, bad_arguments_are_refused),
    ]
}

/// With a device length, the slice goes on with garbage.
fn run<T: Pod, R: Pod>(
    rig: &Rig,
    reduce: &Reduce<T, R>,
    input: &[T],
    offset: usize,
    on_device: bool,
) -> Result<R> {
    let whole = [input, &random_bits(if on_device { TILE + 1 } else { 0 }, 9)].concat();
    let (source, len) = (rig.guarded(&whole, offset)?, AnyLen::new(rig, input.len(), on_device)?);
    let output = rig.guarded(&random_bits::<R>(1, 8), offset % 3)?;
    let scratch = rig.scratch(reduce.scratch())?;
    rig.run(|rec| reduce.record(rec, source.slice, output.slice, len.len, scratch.slice))?;
    scratch.read()?;
    Ok(output.read()?[0])
}

/// Reduces the first elements of `input`, for each length round the edges of tiles.
fn check<T: Pod + Debug, R: Pod + Debug>(
    rig: &Rig,
    reduce: ReduceBuilder<T, R>,
    input: &[T],
    twin: impl Fn(&[T]) -> R,
) -> Result<()> {
    let (rig, name) = (&small(rig)?, format!("{reduce:?}"));
    let reduce = reduce.max_len((input.len() + TILE) as u64).build(rig.device())?;
    let tile = TILE * 4 / size_of::<T>().min(16);
    let lengths = lengths(tile, 3).into_iter().filter(|&len| len < input.len());
    for (index, len) in lengths.chain([input.len()]).enumerate() {
        for (offset, on_device) in [(0, index % 2 == 0), (index + 1, index % 2 == 1)] {
            let got = run(rig, &reduce, &input[..len], offset, on_device)?;
            same("the result", &[got], &[twin(&input[..len])])
                .with_context(|| format!("{len} at {offset}, device length {on_device}: {name}"))?;
        }
    }
    Ok(())
}

fn has_f64(rig: &Rig) -> bool {
    rig.device().features().contains(Features::FLOAT64)
}

fn integer_sums_widen(rig: &Rig) -> Result<()> {
    // Past 128 tiles, each invocation of the second level has several.
    let signed = random_bits::<i32>(130 * TILE + 7, 1);
    check(rig, Reduce::wide_sum::<i32>(), &signed, |x| x.iter().map(|&x| i64::from(x)).sum())?;
    check(rig, Reduce::wide_sum::<u32>(), &[u32::MAX; 9000], |x| x.len() as u64 * 0xFFFF_FFFF)
}

fn the_first_index_wins_a_tie(rig: &Rig) -> Result<()> {
    let few: Vec<u32> = random_bits::<u32>(4 * TILE, 2).iter().map(|x| x % 700).collect();
    check(rig, Reduce::argmax::<u32>(), &few, twin::argmax)?;
    // These equal the identity.
    check(rig, Reduce::argmax::<u32>(), &[0; 3000], twin::argmax)
}

fn nan_is_skipped(rig: &Rig) -> Result<()> {
    let (gpu, nan, inf) = (&small(rig)?.gpu, f32::NAN, f32::INFINITY);
    let tiny = f32::from_bits(1);
    for (input, extremes, index) in [
        (&[][..], [inf, -inf], u32::MAX),
        (&[nan, -nan], [inf, -inf], u32::MAX),
        (&[nan, inf, -nan], [inf, inf], 1),
        (&[0.0, -0.0, nan], [-0.0, 0.0], 1),
        (&[0.0, tiny, -tiny], [-tiny, tiny], 2),
    ] {
        same("extremes", &gpu.reduce(Reduce::min_max(), input)?, &extremes)?;
        same("argmin", &[gpu.reduce(Reduce::argmin(), input)?], &[index])?;
    }
    ensure!(gpu.reduce(Reduce::sum(), &[1.0, nan, 2.0])?.is_nan(), "a sum lost its NaN");
    ensure!(gpu.reduce(Reduce::sum(), &[1.0, inf])? == inf, "a sum lost its infinity");
    ensure!(gpu.reduce(Reduce::mean::<f32>(), &[])?.is_nan(), "the mean of nothing is NaN");
    Ok(())
}

fn every_operator<T: Twin + Reducible<Index = u32>>(rig: &Rig) -> Result<()> {
    let input = random_bits::<T>(3 * TILE + 11, 3);
    if T::FLOAT && size_of::<T>() == 8 && !has_f64(rig) {
        expect_error(Reduce::sum::<T>().max_len(1).build(rig.device()), "shaderFloat64")?;
    } else {
        check(rig, Reduce::sum(), &summable::<T>(input.len(), 4), twin::sum)?;
    }
    check(rig, Reduce::min(), &input, twin::min)?;
    check(rig, Reduce::max(), &input, twin::max)?;
    check(rig, Reduce::min_max(), &input, twin::min_max)?;
    check(rig, Reduce::argmin(), &input, twin::argmin)?;
    check(rig, Reduce::argmax(), &input, twin::argmax)
}

fn means_are_close(rig: &Rig) -> Result<()> {
    fn close<T: Twin + Reducible<Mean: Twin>>(rig: &Rig, input: &[T], within: f64) -> Result<()> {
        let (got, exact) = (rig.gpu.reduce(Reduce::mean(), input)?.to_f64(), twin::mean(input));
        ensure!((got - exact).abs() <= within * exact.abs(), "the mean is {got}, not {exact}");
        Ok(())
    }
    close(rig, &[u32::MAX; 70_000], 1e-6)?;
    close(rig, &[i32::MIN, i32::MAX, -2], 1e-6)?;
    close(rig, &[0.1f32; 250_000], 2e-6)?;
    close(rig, &[3e38f32; 3], 1e-6)?;
    close(rig, &[f32::MIN; 70_001], 2e-6)?;
    close(rig, &[3e38f32, 3e38, -3e38, -3e38, 1e38], 1e-6)?;
    close(rig, &[1e-37f32; 3], 1e-6)?;
    let mean = |input: &[f32]| rig.gpu.reduce(Reduce::mean(), input);
    same("with an infinity", &[mean(&[-3e38, -3e38, f32::INFINITY])?], &[f32::INFINITY])?;
    ensure!(mean(&[3e38, 3e38, f32::NAN])?.is_nan(), "a mean lost its NaN");
    if has_f64(rig) {
        close(rig, &[i64::MIN; 9000], 1e-14)?;
        close(rig, &[u64::MAX; 9000], 1e-14)?;
        close(rig, &[0.1f64, 0.2, 0.7], 1e-14)?;
        close(rig, &[1.5e308f64; 3], 1e-14)?;
    }
    Ok(())
}

fn vectors_and_fields(rig: &Rig) -> Result<()> {
    let len = 2 * TILE + 5;
    check(rig, Reduce::sum::<[i32; 2]>(), &random_bits(len, 1), |x| twin::channels(x, twin::sum))?;
    let indices = |x: &[[f32; 4]]| twin::channels(x, twin::argmin);
    check(rig, Reduce::argmin::<[f32; 4]>(), &random_bits(len, 2), indices)?;
    check(rig, Reduce::max::<[f64; 3]>(), &random_bits(len, 3), |x| twin::channels(x, twin::max))?;
    check(rig, Reduce::sum::<[u64; 2]>(), &random_bits(len, 4), |x| twin::channels(x, twin::sum))?;
    let bounds = |vertices: &[[f32; 7]]| {
        let positions: Vec<_> = vertices.iter().map(|v| [v[4], v[5], v[6]]).collect();
        [twin::channels(&positions, twin::min), twin::channels(&positions, twin::max)]
    };
    check(rig, Reduce::min_max::<[f32; 3]>().field_of(16), &random_bits(len, 5), bounds)
}

fn float_sums_repeat(rig: &Rig) -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(1);
    let input: Vec<f32> = (0..250_001).map(|_| rng.f32() - 0.5).collect();
    let build = |max_len| Reduce::sum::<f32>().max_len(max_len).build(rig.device());
    let reductions = [build(input.len() as u64)?, build(1 << 24)?];
    let first = run(rig, &reductions[0], &input, 0, false)?;
    for round in 0..8 {
        same("sum", &[run(rig, &reductions[round % 2], &input, round, round % 4 > 1)?], &[first])?;
    }
    Ok(())
}

fn need_not_commute(rig: &Rig) -> Result<()> {
    // SAFETY: here and below, the operators have no loops, arrays or optional features.
    let reduce = unsafe { Reduce::custom(affine::OPERATOR) };
    let maps = affine_maps(40 * TILE + 3);
    let twin = |maps: &[affine::Result]| maps.iter().copied().fold(IDENTITY, compose);
    // An even number of rows is loaded in two or four bands.
    for rows in [6, 16] {
        let rig = &rig.tuned(vkprim::ProfileEntry::new("reduce").set("rows", rows))?;
        let banded = reduce.clone().max_len(maps.len() as u64).build(rig.device())?;
        same("in bands", &[run(rig, &banded, &maps, 1, false)?], &[twin(&maps)])?;
    }
    check(rig, reduce, &maps, twin)
}

fn takes_parameters(rig: &Rig) -> Result<()> {
    let (particles, params, scanned) = particles(20_001, false);
    let len = particles.len() as u64;
    let reduce = unsafe { Reduce::custom(nearest::OPERATOR) }.max_len(len).build(rig.device())?;
    let (input, output) = (rig.guarded(&particles, 1)?, rig.guarded(&[NONE_NEAR], 5)?);
    let scratch = rig.scratch(reduce.scratch())?;
    rig.run(|rec| {
        reduce.with(&params)?.record(rec, input.slice, output.slice, Len::Host(len), scratch.slice)
    })?;
    same("the nearest", &output.read()?, &scanned[scanned.len() - 1..])
}

fn one_recording_serves_every_length(rig: &Rig) -> Result<()> {
    let rig = &small(rig)?.limited(|limits| limits.max_workgroups = 2)?;
    let (capacity, input) = (5 * TILE - 1, random_bits::<i32>(5 * TILE + 9, 4));
    let reduce = Reduce::wide_sum::<i32>().max_len(capacity as u64).build(rig.device())?;
    let (source, target) = (rig.guarded(&input, 1)?, rig.guarded(&[7i64], 1)?);
    let (len, scratch) = (AnyLen::new(rig, 0, true)?, rig.scratch(reduce.scratch())?);
    let mut commands =
        rig.record(|rec| reduce.record(rec, source.slice, target.slice, len.len, scratch.slice))?;
    for given in [capacity, 0, 1, u32::MAX as usize, TILE + 1] {
        rig.gpu.write(len.word.slice, &[given as u32])?;
        commands.submit()?;
        let expected = input[..given.min(capacity)].iter().map(|&x| i64::from(x)).sum();
        same("the sum", &target.read()?, &[expected])?;
    }
    Ok(())
}

fn the_input_is_read_once(rig: &Rig) -> Result<()> {
    fn check<T: Pod, R: Pod>(probe: &Probe, reduce: ReduceBuilder<T, R>, read: u64) -> Result<()> {
        let rig = &probe.rig;
        let reduce = reduce.max_len(1 << 20).build(rig.device())?;
        let (output, scratch) = (rig.gpu.buffer(1)?, rig.scratch(reduce.scratch())?);
        for (len, offset) in [(0, 0), (1, 0), (9 * TILE as u64 + 3, 0), (TILE as u64, 1)] {
            let (input, cost) =
                (rig.guarded(&random_bits(len as usize, 1), offset)?, reduce.cost(len));
            same("stated bytes", &[cost.data_bytes], &[len * read + size_of::<R>() as u64])?;
            check_cost(probe, cost, &["source", "target"], |rec| {
                reduce.record(rec, input.slice, output.slice(), Len::Host(len), scratch.slice)
            })?;
        }
        Ok(())
    }
    let probe = Probe::new(&small(rig)?)?;
    check(&probe, Reduce::sum::<u32>(), 4)?;
    check(&probe, Reduce::min_max::<[f32; 3]>().field_of::<[f32; 8]>(4), 12)
}

fn bad_arguments_are_refused(rig: &Rig) -> Result<()> {
    let (sum, device) = (Reduce::sum::<u32>, rig.device());
    expect_error(sum().build(device), "call max_len")?;
    expect_error(sum().max_len(1 << 40).build(device), "over the limit")?;
    expect_error(sum().field_of::<[u32; 2]>(8).max_len(1).build(device), "does not fit")?;
    expect_error(sum().field_of::<[u32; 2]>(2).max_len(1).build(device), "multiples of 4")?;
    expect_error(sum().field_of::<[u8; 6]>(0).max_len(1).build(device), "multiples of 4")?;
    let reduce = sum().max_len(100).build(device)?;
    let (buffer, scratch) = (rig.gpu.buffer::<u32>(200)?, rig.scratch(reduce.scratch())?);
    let (input, free) = (buffer.slice(), buffer.slice().slice(100..)?);
    let run = |output, len| rig.run(|rec| reduce.record(rec, input, output, len, scratch.slice));
    run(free, Len::Host(100))?;
    expect_error(run(free, Len::Host(101)), "raise max_len")?;
    expect_error(run(free.slice(..0)?, Len::Host(1)), "output is empty")?;
    expect_error(run(input, Len::Host(1)), "overlap")?;
    let segments = |rec: &mut vkprim::Recorder| {
        reduce.record(rec, input, free, Segments::new(input).count(Len::Host(1)), scratch.slice)
    };
    expect_error(rig.run(segments), "built with max_segments")?;
    let reduce = sum().max_len(100).max_segments(4).build(device)?;
    let scratch = rig.scratch(reduce.scratch())?;
    let whole = rig.run(|rec| reduce.record(rec, input, free, Len::Host(100), scratch.slice));
    expect_error(whole, "built with max_segments")?;
    for both in [sum().row_len(5).max_segments(4), sum().max_segments(4).row_len(5)] {
        expect_error(both.max_len(100).build(device), "row_len or max_segments, not both")?;
    }
    Ok(())
}
