//! Cases for segmented reductions.

use std::fmt::Debug;

use anyhow::{Result, ensure};
use bytemuck::Pod;
use vkprim::{Len, Reduce, ReduceBuilder, testing};

use super::{TILE, small, twin};
use crate::operators::affine;
use crate::probe::{self, Probe};
use crate::scan::custom::{IDENTITY, affine_maps, compose};
use crate::scan::numbers::{AnyLen, random_bits};
use crate::{Case, Depth, Rig, barriers, expect_error, same};

pub fn cases() -> Vec<Case> {
    let case = |name, depth, check: fn(&Rig) -> Result<()>| {
        Case::new(format!("reduce/segments/{name}"), depth, check)
    };
    vec![
        case("of_any_length_keep_their_order", Depth::Brief, keep_their_order),
        case("match_the_cpu", Depth::Normal, match_the_cpu),
        case("one_long_or_many_short_are_both_right", Depth::Normal, one_long_or_many_short),
        case("are_read_once_and_bad_offsets_stay_in_bounds", Depth::Normal, reads),
    ]
}

/// They start above 0, and have empty segments and ones that end on and beside a tile's edge.
fn mixed_offsets() -> Vec<u32> {
    let mut offsets = vec![3, 3, 4, 67, 131, 640, 1280, TILE as u32, 3 * TILE as u32];
    let mut rng = fastrand::Rng::with_seed(1);
    for index in 0..200 {
        let most = [3, 70, 400, 70, 4 * TILE as u32][index % 5];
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
    let (source, bounds) = (rig.guarded(input, 1)?, rig.guarded(offsets, 3)?);
    let scratch = rig.scratch(reduce.scratch())?;
    for (count, on_device) in [(most, false), (most.div_ceil(2), true), (0, true), (0, false)] {
        let mut expected = random_bits::<R>(most, 2);
        let (output, len) = (rig.guarded(&expected, 1)?, AnyLen::new(rig, count, on_device)?);
        rig.run(|rec| {
            let (source, bounds) = (source.slice, bounds.slice);
            reduce.record_segments(rec, source, bounds, output.slice, len.len, scratch.slice)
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
    check(rig, Reduce::argmin(), &random_bits(len, 1), &offsets, index)?;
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
    check(rig, Reduce::sum(), &input, &[1, input.len() as u32 - 1], sum)?;
    check(rig, Reduce::sum(), &input[..1 << 18], &Vec::from_iter(0..=1 << 18), sum)?;
    // Built for segments of one element, and then given long ones.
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
            reduce.record_segments(rec, input, offsets.slice, output.slice, count, scratch.slice)
        })?;
        barriers::check_each_is_needed(testing::trace(&commands))?;
        commands.submit()?;
        output.read()?;
        probe.take()
    };
    let read = probe::bytes(&run(&good, count)?, |traffic| traffic.binding == "source");
    same("bytes read", &[read], &[4 * (len - u64::from(good[0]))])?;
    let wild: Vec<u32> = random_bits::<u32>(good.len(), 1).iter().map(|x| x >> (x % 20)).collect();
    run(&wild, count)?;
    expect_error(run(&good[1..], count), "one more offset")?;
    expect_error(run(&good, count + 1), "raise max_segments")
}
