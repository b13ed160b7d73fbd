//! Sort, grade and top-k of keys that an operator computes.

use anyhow::{Context, Result};
use vkprim::{F16, Grade, Len, Pairs, Segments, Sort, TopK};
use vkprim_suite::computed::{CAMERA, back_to_front, of_positions, scene, twin};
use vkprim_suite::operators::{depth, ranked};
use vkprim_suite::probe::{self, Probe};
use vkprim_suite::scan::numbers::{AnyLen, random_bits};
use vkprim_suite::sort::twin::{Order, gather};
use vkprim_suite::{Case, Depth, Rig, expect_error, same};

use crate::sort::trial::forcing;

pub fn cases() -> Vec<Case> {
    let case = Case::in_group("computed");
    vec![
        case("a_grade_culls_and_counts", Depth::Brief, |rig| culled_grade(rig, 30_001)),
        case("a_short_grade_culls_and_counts", Depth::Normal, |rig| culled_grade(rig, 300)),
        case("a_sort_carries_the_kept_values", Depth::Normal, culled_sort),
        case("top_k_of_the_kept", Depth::Normal, culled_top_k),
        case("keys_reach_extras_and_parameters", Depth::Normal, rows_of_wide_keys),
        case("bad_arguments_are_refused", Depth::Normal, bad_arguments),
    ]
}

/// Which splats are visible: none, a few, about half, and all.
const VISIBLE: [fn(usize) -> bool; 4] =
    [|_| false, |index| index % 97 == 5, |index| (index * index / 7) % 2 == 0, |_| true];

fn culled_grade(rig: &Rig, max_len: usize) -> Result<()> {
    let probe = Probe::new(rig)?;
    let rig = &probe.rig;
    let grade = back_to_front(max_len as u64).build(rig.device())?.with(&CAMERA)?;
    let (order, count) = (rig.output(max_len, 1)?, rig.output(2, 1)?);
    let (grade, scratch) = (grade.count_to(count.slice), rig.scratch(grade.scratch())?);
    let lens = [(max_len, false), (max_len / 3, true), (1, false), (0, true), (0, false)];
    for (is_visible, (len, on_device)) in
        VISIBLE.into_iter().flat_map(|it| lens.map(|len| (it, len)))
    {
        let scene = scene(max_len, is_visible);
        let (splats, given) = (rig.guarded(&scene, 1)?, AnyLen::new(rig, len, on_device)?);
        rig.run(|rec| grade.record(rec, splats.slice, order.slice, given.len, scratch.slice))?;
        let expected = twin(&scene[..len]);
        count.holds("the count", &[expected.len() as u32])?;
        order.holds("the order", &expected).with_context(|| format!("{len} splats"))?;
    }
    scratch.read()?;
    probe.take().map(drop)
}

fn culled_sort(rig: &Rig) -> Result<()> {
    const LEN: usize = 5001;
    let sort = Sort::keys::<f32>().values::<u64>().descending().max_len(LEN as u64);
    // SAFETY: here and below, the GLSL has no loops, optional features or indices that vary.
    let sort = unsafe { sort.computed_by(depth::OPERATOR) }.build(rig.device())?.with(&CAMERA)?;
    let (scene, values) = (scene(LEN, VISIBLE[2]), random_bits::<u64>(LEN, 1));
    let (splats, carried) = (rig.guarded(&scene, 1)?, rig.guarded(&values, 1)?);
    let (depths, sorted, count) = (rig.output(LEN, 1)?, rig.output(LEN, 1)?, rig.output(1, 0)?);
    let (sort, scratch) = (sort.count_to(count.slice), rig.scratch(sort.scratch())?);
    let (from, to) =
        (Pairs::new(splats.slice, carried.slice), Pairs::new(depths.slice, sorted.slice));
    rig.run(|rec| sort.record_into(rec, from, to, Len::Host(LEN as u64), scratch.slice))?;
    let order = twin(&scene);
    count.holds("the count", &[order.len() as u32])?;
    depths.holds("the keys", &depths_of(&scene, &order))?;
    sorted.holds("the values", &gather(&values, &order))
}

fn depths_of(scene: &[depth::Splat], order: &[u32]) -> Vec<f32> {
    order.iter().map(|&index| scene[index as usize].position[2]).collect()
}

fn culled_top_k(rig: &Rig) -> Result<()> {
    const LEN: usize = 5001;
    const K: usize = 64;
    let top = TopK::largest::<f32>(K as u64).max_len(LEN as u64);
    let top = unsafe { top.computed_by(depth::OPERATOR) }.build(rig.device())?.with(&CAMERA)?;
    let (depths, indices, count) = (rig.output(K, 1)?, rig.output(K, 1)?, rig.output(1, 0)?);
    let (top, scratch) = (top.count_to(count.slice), rig.scratch(top.scratch())?);
    // The second keeps fewer than k.
    for scene in VISIBLE.map(|is_visible| scene(LEN, is_visible)) {
        let (splats, to) = (rig.guarded(&scene, 1)?, Pairs::new(depths.slice, indices.slice));
        rig.run(|rec| top.record(rec, splats.slice, to, Len::Host(LEN as u64), scratch.slice))?;
        let best = Vec::from_iter(twin(&scene).into_iter().take(K));
        count.holds("the count", &[best.len() as u32])?;
        indices.holds("the indices", &best)?;
        depths.holds("the keys", &depths_of(&scene, &best))?;
    }
    Ok(())
}

/// With no `keep`, from 16-bit floats, in rows and in segments.
fn rows_of_wide_keys(rig: &Rig) -> Result<()> {
    const LEN: usize = 3000;
    const ROW: usize = 100;
    const FACTOR: u32 = 0x9E37_79B9;
    let (small, extra) =
        (Vec::from_iter((0..LEN).map(|at| at * at % 7)), random_bits::<u32>(LEN, 1));
    let key = |at: usize| (small[at] as u64) << 32 | u64::from(extra[at].wrapping_mul(FACTOR));
    let keys = Vec::from_iter((0..LEN).map(key));
    let expected = Vec::from_iter(keys.chunks(ROW).flat_map(|row| Order::default().grade(row)));

    let mut params = ranked::Params { factors: [[0; 4]; 16] };
    params.factors[15][3] = FACTOR;
    let halves = Vec::from_iter(small.iter().map(|&number| F16::from_f32(number as f32)));
    let (input, extra, order) =
        (rig.guarded(&halves, 1)?, rig.guarded(&extra, 3)?, rig.output(LEN, 1)?);
    let offsets = rig.guarded(&Vec::from_iter((0..=LEN as u32).step_by(ROW)), 1)?;
    let grade = || Grade::keys::<u64>().max_len(LEN as u64);
    for (grade, extent) in [
        (grade().row_len(ROW as u64), Len::Host(LEN as u64).into()),
        (
            grade().max_segments(30).max_segment_len(ROW as u64),
            vkprim::Extent::from(Segments::new(offsets.slice)),
        ),
    ] {
        let grade = unsafe { grade.computed_by(ranked::OPERATOR) }.stored_as::<F16>();
        let grade = grade.build(rig.device())?.with(&params)?.using(extra.slice);
        let scratch = rig.scratch(grade.scratch())?;
        rig.run(|rec| grade.record(rec, input.slice, order.slice, extent, scratch.slice))?;
        order.holds("the order", &expected)?;
    }
    Ok(())
}

fn bad_arguments(rig: &Rig) -> Result<()> {
    let in_rows =
        unsafe { Grade::keys::<f32>().row_len(3).max_len(9).computed_by(depth::OPERATOR) };
    expect_error(in_rows.build(rig.device()), "cannot have rows or segments")?;
    let grade = back_to_front(9).build(rig.device())?.with(&CAMERA)?;
    let (splats, order, count) = (rig.output(9, 0)?, rig.output(9, 0)?, rig.output(1, 0)?);
    let scratch = rig.scratch(grade.scratch())?;
    let record = |grade: &vkprim::Computed<Grade<f32>, _>, order| {
        rig.record(|rec| grade.record(rec, splats.slice, order, Len::Host(9), scratch.slice))
    };
    expect_error(record(&grade, order.slice), "call count_to")?;
    expect_error(record(&grade.count_to(order.slice), order.slice), "overlap")?;
    expect_error(record(&grade.count_to(count.slice), order.slice.slice(1..)?), "holds 8")
}

/// The words that a cull and grade moves for each splat, if it keeps half of them. It is built for
/// 2^22, and counted on whole tiles. That needs a driver that runs one workgroup at a time.
pub fn words_per_splat(rig: &Rig) -> Result<f64> {
    const LEN: usize = 4 * 512 * 15 * 2;
    let ranking = if rig.device().limits().ordered_atomics { "atomics" } else { "ballots" };
    let as_if_long = forcing("one-sweep").set("half_tiles_up_to", 0).set("ranking", ranking);
    let probe = Probe::new(&rig.tuned(as_if_long)?)?;
    let (rig, scene) = (&probe.rig, scene(LEN, |index| index % 2 == 0));
    let grade = of_positions(rig.device(), 1 << 22)?;
    let (splats, order, count) = (rig.guarded(&scene, 0)?, rig.output(LEN, 0)?, rig.output(1, 0)?);
    let (grade, scratch) = (grade.count_to(count.slice), rig.scratch(grade.scratch())?);
    rig.run(|rec| {
        grade.record(rec, splats.slice.field(0)?, order.slice, Len::Host(LEN as u64), scratch.slice)
    })?;
    same("the order", &rig.gpu.read(order.slice)?[..LEN / 2], &twin(&scene))?;
    let traffic = probe.take()?;
    let is_data = |t: &probe::Traffic| {
        crate::sort::costs::is_data(t) || ["source", "keys", "payload"].contains(&t.binding)
    };
    Ok(probe::bytes(&traffic, is_data) as f64 / (4 * LEN) as f64)
}
