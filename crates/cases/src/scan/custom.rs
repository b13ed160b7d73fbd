//! Cases for scans with custom operators, and for the public workgroup includes.

use anyhow::Result;
use vkprim::{Grid, Kernel, Len, Operator, Reduce, Scan};
use vkprim_suite::kernels::workgroup_ops;
use vkprim_suite::operators::{affine, nearest};
use vkprim_suite::probe::Probe;
use vkprim_suite::scan::affine::{IDENTITY, affine_maps, compose};
use vkprim_suite::scan::numbers::{AnyLen, lengths};
use vkprim_suite::scan::twin;
use vkprim_suite::{Case, Depth, Rig, expect_error, same};

use super::check_cost;

pub const NONE_NEAR: nearest::Result =
    nearest::Result { distance: 1e30, index: u32::MAX, candidates: 0 };

pub fn cases() -> Vec<Case> {
    vec![
        Case::new("scan/a_custom_operator_need_not_commute", Depth::Brief, need_not_commute),
        Case::new("scan/a_custom_operator_takes_parameters", Depth::Normal, takes_parameters),
        Case::new("scan/a_result_too_large_for_shared_memory_is_refused", Depth::Brief, too_large),
        Case::new("scan/the_workgroup_includes_keep_the_order", Depth::Brief, workgroup_includes),
    ]
}

/// Particles at whole coordinates, a plane, and the inclusive scan of `nearest.glsl` for them.
pub fn particles(
    len: usize,
    with_the_dead: bool,
) -> (Vec<nearest::Element>, nearest::Params, Vec<nearest::Result>) {
    let mut rng = fastrand::Rng::with_seed(6);
    let mut particle = |_| nearest::Element {
        live: rng.bool().into(),
        position: [0; 3].map(|_| rng.i32(-9999..9999) as f32),
        ..Default::default()
    };
    let particles: Vec<_> = (0..len).map(&mut particle).collect();
    let plane = nearest::Plane { normal: [1.0, -2.0, 3.0], offsets: [5, -2], ..Default::default() };
    let params =
        nearest::Params { with_the_dead: with_the_dead.into(), plane, ..Default::default() };
    let loaded = particles.iter().zip(0..).map(|(particle, index)| {
        let [x, y, z] = particle.position;
        let distance = (x - 2.0 * y + 3.0 * z - 7.0).abs();
        let counts = particle.live != 0 || with_the_dead;
        if counts { nearest::Result { distance, index, candidates: 1 } } else { NONE_NEAR }
    });
    let nearer = |a: nearest::Result, b: nearest::Result| nearest::Result {
        candidates: a.candidates + b.candidates,
        ..if b.distance < a.distance { b } else { a }
    };
    let scanned = twin(loaded, NONE_NEAR, nearer, false);
    (particles, params, scanned)
}

fn need_not_commute(rig: &Rig) -> Result<()> {
    let rig = &rig.tuned(super::cases::entry())?;
    composes_maps(rig, &lengths(256, 131))?;
    if rig.depth == Depth::Brief {
        return Ok(());
    }
    // With no room to stage the results, and with three chunks of the spine.
    composes_maps(&rig.limited(|limits| limits.shared_bytes = 4096)?, &[1030 * 256 + 1])
}

fn too_large(rig: &Rig) -> Result<()> {
    // Room for 16 invocations' results, but not for a node of each bit of a tile's number.
    let least = rig.limited(|limits| limits.shared_bytes = 16 << 10)?;
    let large = Operator::<u32, [u32; 120]>::generated("large", |_, _| None);
    // SAFETY: it has no GLSL to run.
    let rows = unsafe { Scan::custom(large) }.row_len(5).max_len(100);
    expect_error(rows.build(least.device()), "too few to scan rows")?;
    let rig = rig.limited(|limits| limits.shared_bytes = 384)?;
    // SAFETY: the operator has no loops, arrays or optional features.
    let (scan, reduce) =
        unsafe { (Scan::custom(affine::OPERATOR), Reduce::custom(affine::OPERATOR)) };
    expect_error(scan.max_len(100).build(rig.device()), "needs 448 bytes of shared memory")?;
    expect_error(reduce.max_len(100).build(rig.device()), "needs 400 bytes of shared memory")
}

fn composes_maps(rig: &Rig, lengths: &[usize]) -> Result<()> {
    // SAFETY: here and below, the operators have no loops, arrays or optional features.
    let scan = unsafe { Scan::custom(affine::OPERATOR) }.exclusive();
    let scan = scan.max_len(1 << 19).build(rig.device())?;
    let scratch = rig.scratch(scan.scratch())?;
    for (index, &len) in lengths.iter().enumerate() {
        let (maps, len) = (affine_maps(len), AnyLen::new(rig, len, index % 2 == 1)?);
        let (data, output) = (rig.guarded(&maps, index)?, rig.guarded(&maps, 1)?);
        rig.run(|rec| {
            scan.record(rec, data.slice, output.slice, len.len, scratch.slice)?;
            rec.compute_barrier();
            scan.record_in_place(rec, data.slice, len.len, scratch.slice)
        })?;
        let expected = twin(maps.into_iter(), IDENTITY, compose, true);
        same("out of place", &output.read()?, &expected)?;
        same("in place", &data.read()?, &expected)?;
    }
    Ok(())
}

fn takes_parameters(rig: &Rig) -> Result<()> {
    let probe = Probe::new(rig)?;
    let (rig, len) = (&probe.rig, 5001);
    let scan = unsafe { Scan::custom(nearest::OPERATOR) }.max_len(len).build(rig.device())?;
    let scratch = rig.scratch(scan.scratch())?;
    for with_the_dead in [false, true] {
        let (particles, params, expected) = particles(len as usize, with_the_dead);
        let input = rig.guarded(&particles, 1)?;
        let output = rig.guarded(&vec![NONE_NEAR; particles.len()], 3)?;
        rig.run(|rec| {
            scan.with(&params)?.record(
                rec,
                input.slice,
                output.slice,
                Len::Host(len),
                scratch.slice,
            )
        })?;
        probe.take()?;
        same("nearest so far", &output.read()?, &expected)?;
    }
    let scan = unsafe { Scan::custom(affine::OPERATOR) }.max_len(len).build(rig.device())?;
    let data = rig.guarded(&affine_maps(len as usize), 0)?;
    check_cost(&probe, scan.cost_in_place(len), &["source", "target"], |rec| {
        scan.record_in_place(rec, data.slice, Len::Host(len), scratch.slice)
    })?;
    Ok(())
}

fn workgroup_includes(rig: &Rig) -> Result<()> {
    let maps = affine_maps(100);
    let (source, target) = (rig.guarded(&maps, 0)?, rig.guarded(&[IDENTITY; 400], 0)?);
    let shader = workgroup_ops::shader(rig.device(), Default::default(), Default::default())?;
    // SAFETY: the buffers hold what one workgroup of 100 touches.
    let kernel = unsafe { Kernel::new(rig.device(), shader) }?;
    let args = workgroup_ops::Args { source: source.slice.bytes(), target: target.slice.bytes() };
    rig.run(|rec| rec.dispatch(&kernel, &args, Grid::Linear(1)))?;

    let composed = |end: usize| maps[..end].iter().copied().fold(IDENTITY, compose);
    let sum = |end: usize| maps[..end].iter().fold(0u32, |sum, map| sum.wrapping_add(map.shift));
    let expected = (0..100).flat_map(|thread| {
        let sums = affine::Result { scale: sum(thread), shift: sum(100) };
        [composed(thread), composed(100), composed(100), sums]
    });
    same("invocations", &target.read()?, &expected.collect::<Vec<_>>())
}
