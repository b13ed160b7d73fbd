//! Transforms of every kind of length, shape and layout, against the twin.

use std::ops::RangeInclusive;

use anyhow::Result;
use fastrand::Rng;
use vkprim::ProfileEntry;
use vkprim::fft::{Fft, Norm};
use vkprim_suite::Depth::{self, Brief, Full, Normal};
use vkprim_suite::fft::placement::Strides;
use vkprim_suite::fft::problem::Kind::{ComplexToReal, Forward, Inverse, RealToComplex};
use vkprim_suite::fft::problem::{KINDS, Kind, Problem, is_smooth};
use vkprim_suite::fft::support::{check_all, has_f64, with_short_passes};
use vkprim_suite::{Case, Rig, expect_error};

pub fn line(kind: Kind, len: u64) -> Problem {
    Problem::new(kind, &[len]).batch(3)
}

pub fn single(name: &str, depth: Depth, problems: fn() -> Vec<Problem>) -> Case {
    Case::new(name, depth, move |rig| check_all(&problems(), |problem| problem.check::<f32>(rig)))
}

/// On a device without f64, checks the refusal in its place.
pub fn double(name: &str, depth: Depth, problems: fn() -> Vec<Problem>) -> Case {
    Case::new(name, depth, move |rig| match has_f64(rig) {
        true => check_all(&problems(), |problem| problem.check::<f64>(rig)),
        false => expect_error(Fft::complex::<f64>(&[8]).build(rig.device()), "shaderFloat64"),
    })
}

pub fn short_passes(name: &str, depth: Depth, problems: fn() -> Vec<Problem>) -> Case {
    Case::new(name, depth, move |rig| {
        let rig = with_short_passes(rig)?;
        check_all(&problems(), |problem| problem.check::<f32>(&rig))
    })
}

pub fn cases() -> Vec<Case> {
    vec![
        single("each_kind_of_plan_matches", Brief, || {
            vec![
                line(Forward, 360),
                line(Inverse, 37).norm(Norm::Ortho),
                line(RealToComplex, 24).batch(70).aligned(),
                Problem::new(ComplexToReal, &[12, 9]).batch(2),
                line(Forward, 2048),
                line(Forward, 1 << 14),
            ]
        }),
        single("every_radix_matches", Normal, || {
            [1, 2, 3, 5, 7 * 8, 9 * 14, 11 * 13, 6 * 4 * 10, 12 * 15]
                .map(|len| line(Forward, len))
                .into()
        }),
        single("factors_from_17_to_31_match", Normal, || {
            vec![line(Forward, 1088), line(RealToComplex, 2 * 19 * 23), line(Inverse, 29 * 31)]
        }),
        single("shapes_that_load_few_twiddles_match", Normal, || {
            vec![line(Forward, 2401), line(Inverse, 3125), Problem::new(Forward, &[300, 20])]
        }),
        Case::new(
            "large_radices_and_other_tunings_match",
            Normal,
            large_radices_and_other_tunings_match,
        ),
        Case::new("passes_that_save_registers_match", Normal, |rig| {
            let rig = rig.limited(|limits| limits.invocation_registers = Some(1))?;
            let problems =
                [line(Forward, 7).batch(300), line(Inverse, 3313), line(RealToComplex, 2400)];
            check_all(&problems, |problem| problem.check::<f32>(&rig))
        }),
        single("real_lengths_match", Normal, || {
            let both =
                |len| [line(RealToComplex, len).norm(Norm::Forward), line(ComplexToReal, len)];
            [1, 2, 45, 74, 41].into_iter().flat_map(both).collect()
        }),
        short_passes("split_lengths_match", Normal, || {
            let real = [
                line(RealToComplex, 35),
                line(ComplexToReal, 35),
                line(RealToComplex, 384),
                line(ComplexToReal, 384),
            ];
            [
                line(Inverse, 315),
                line(Forward, 19),
                line(RealToComplex, 19),
                line(ComplexToReal, 19),
            ]
            .into_iter()
            .chain(real)
            .collect()
        }),
        single("any_axes_match", Normal, || {
            vec![
                Problem::new(Inverse, &[3, 4, 5]).batch(2),
                Problem::new(RealToComplex, &[6, 4, 5]).axes(&[2, 0]),
                Problem::new(ComplexToReal, &[3, 6, 5]).axes(&[1]).batch(2),
                Problem::new(Forward, &[1208, 4]),
                Problem::new(Forward, &[4, 1208]),
                Problem::new(Forward, &[1, 11]),
                Problem::new(Forward, &[1, 13]),
            ]
        }),
        single("four_axes_match", Normal, || {
            vec![
                Problem::new(RealToComplex, &[2, 3, 4, 6]).batch(2).windowed(),
                Problem::new(Inverse, &[5, 2, 3, 2]).axes(&[0]).input(&[1, 35, 11, 5], 71).batch(2),
            ]
        }),
        single("sweep/four_axes", Full, || {
            (700..730).map(|seed| random_of_rank(seed, 4..=4, 20_000)).collect()
        }),
        single("strided_layouts_match_and_keep_their_gaps", Normal, || {
            vec![
                line(Forward, 4096).batch(2).input(&[3], 1).output(&[3], 1),
                line(Forward, 8192).batch(2).input(&[2], 1).output(&[5], 2),
                Problem::new(Inverse, &[4, 4]).batch(4).input(&[16, 4], 1).output(&[16, 4], 1),
                // Overlapping frames in, a transposed spectrogram out.
                line(RealToComplex, 16).batch(9).input(&[1], 5).output(&[9], 1),
                // Woven together, with no element shared.
                line(Forward, 6).batch(2).output(&[2], 3),
            ]
        }),
        single("in_place_matches", Normal, || {
            vec![
                line(ComplexToReal, 1018).in_place(),
                Problem::new(RealToComplex, &[4, 7]).batch(2).in_place(),
                line(Inverse, 12).input(&[2], 25).output(&[2], 25).in_place(),
            ]
        }),
        single("real_transforms_keep_to_their_slices", Normal, || {
            vec![line(ComplexToReal, 6144), line(RealToComplex, 16_384)]
        }),
        single("chirps_past_32_bits_match", Normal, || {
            [65_537, 100_003, 1_000_003].map(|len| line(Forward, len).batch(1)).into()
        }),
        double("f64_has_full_precision", Normal, || {
            [11, 13, 143, 103, 17 * 31].map(|len| line(Forward, len)).into()
        }),
        single("sweep/every_length_to_256", Full, || {
            (1..=256)
                .flat_map(|len| {
                    [KINDS[len as usize % 2], RealToComplex, ComplexToReal]
                        .map(|kind| line(kind, len).batch(5))
                })
                .collect()
        }),
        double("sweep/every_length_to_256_in_f64", Full, || {
            (1..=256).map(|len| line(KINDS[(len + len / 4) as usize % 4], len)).collect()
        }),
        single("sweep/smooth_lengths_to_4096", Full, || {
            let lengths = (257..=4096).filter(|&len| is_smooth(len)).step_by(7).zip(0..);
            let problem = |(len, turn): (u64, usize)| match turn % 3 {
                0 => line(Forward, len),
                1 => Problem::new(Inverse, &[len, 9]).axes(&[0]),
                _ => line(KINDS[2 + turn % 2], 2 * len),
            };
            lengths.map(problem).collect()
        }),
        single("sweep/long_lengths", Full, long_lengths),
        double("sweep/long_lengths_in_f64", Full, long_lengths),
        Case::new("sweep/a_prime_length_that_fills_a_binding", Full, |rig| {
            let rig = rig.with_bindings_of(128 << 20)?;
            line(Forward, 16_777_213).batch(1).aligned().check::<f32>(&rig)
        }),
        single("sweep/interleaved_batches", Full, || {
            let strided = |len| {
                [2, 3, 5].map(|stride| {
                    line(Forward, len).batch(2).input(&[stride], 1).output(&[stride], 1)
                })
            };
            [4096, 8192].into_iter().flat_map(strided).collect()
        }),
        single("sweep/random_problems", Full, || {
            (0..120).map(|seed| random_problem(seed, 1 << 17)).collect()
        }),
        short_passes("sweep/random_problems_in_short_passes", Full, || {
            (200..260).map(|seed| random_problem(seed, 1200)).collect()
        }),
        Case::new("more_than_65535_workgroups", Normal, |rig| {
            // A tile then has at most 2 * 16 * 4 points, which is 64 of these lines.
            let tiny = ProfileEntry::new("fft.f32").set("invocations", 16).set("points", 4);
            line(Forward, 2).batch(64 * 65_536 + 1).check::<f32>(&rig.tuned(tiny)?)
        }),
    ]
}

fn large_radices_and_other_tunings_match(rig: &Rig) -> Result<()> {
    let entry = ProfileEntry::new("fft.f32").set("max_radix", 32).set("points", 32);
    let rig =
        rig.tuned(entry.set("twiddle_step", 4).set("whole_bytes", 0).set("shortest_run", 0))?;
    let lengths: &[u64] = if rig.depth == Full {
        &[17, 20, 21, 22, 24, 25, 26, 28, 32, 1024, 600]
    } else {
        &[25, 32, 24 * 21]
    };
    check_all(lengths, |&len| line(Forward, len).check::<f32>(&rig))
}

fn long_lengths() -> Vec<Problem> {
    let smooth = [1000, 1080, 1920, 3125, 4096, 8192, 59_049, 371_293, 720_720, 1 << 20];
    let rough = [17 * 19 * 23, 29 * 29 * 31 * 32, 1009, 2039, 4093, 65_537, 1_000_003];
    let lines = smooth.into_iter().chain(rough).map(|len| line(Forward, len).batch(1));
    let reals = [78_125, 65_538, 1 << 20]
        .into_iter()
        .flat_map(|len| [RealToComplex, ComplexToReal].map(|kind| line(kind, len).batch(1)));
    lines
        .chain(reals)
        .chain([Problem::new(RealToComplex, &[1080, 1920]), Problem::new(Inverse, &[64, 64, 64])])
        .collect()
}

/// Any kind, axes, scaling and layouts, with at most `most` points an item.
pub fn random_problem(seed: u64, most: u64) -> Problem {
    random_of_rank(seed, 1..=3, most)
}

pub fn random_of_rank(seed: u64, ranks: RangeInclusive<usize>, most: u64) -> Problem {
    let mut rng = Rng::with_seed(seed);
    let (mut shape, mut room) = (Vec::new(), most);
    for _ in 0..rng.usize(ranks.clone()) {
        let bits = rng.u32(0..=room.ilog2() + 2);
        // With many axes, the first must leave some room to the others.
        let longest =
            if *ranks.start() > 1 { (2 * room.isqrt().isqrt() + 3).min(room) } else { room };
        let limit = rng.u64(1..=longest.min(2 << bits));
        let mut len = if rng.bool() { limit } else { 1 };
        while let Some(longer) = rng.choice(
            [2, 2, 2, 3, 5, 7, 11, 13]
                .map(|prime| len * prime)
                .into_iter()
                .filter(|&len| len <= limit)
                .collect::<Vec<_>>(),
        ) {
            len = longer;
        }
        shape.push(len);
        room /= len;
    }
    rng.shuffle(&mut shape);
    let mut axes: Vec<usize> = (0..shape.len()).collect();
    rng.shuffle(&mut axes);
    axes.truncate(rng.usize(1..=shape.len()));

    let norm = [Norm::Backward, Norm::Ortho, Norm::Forward][rng.usize(..3)];
    let mut problem =
        Problem::new(KINDS[rng.usize(..4)], &shape).axes(&axes).norm(norm).batch(rng.u64(1..=4));
    problem.offset = rng.usize(..3);
    with_random_layouts(problem, &mut rng, seed.is_multiple_of(3))
}

/// It is `in_place` only if its axes allow that.
pub fn with_random_layouts(mut problem: Problem, rng: &mut Rng, in_place: bool) -> Problem {
    let (shape, spectrum, batch) = (problem.shape.clone(), problem.spectrum_shape(), problem.batch);
    [problem.input, problem.output] = problem.kind.real_sides().map(|real| {
        rng.bool().then(|| random_layout(rng, if real { &shape } else { &spectrum }, batch))
    });
    problem.in_place = in_place && problem.halved_axis().is_none_or(|axis| axis == shape.len() - 1);
    if problem.in_place {
        problem.input = problem.input.take().filter(|_| problem.halved_axis().is_none());
        problem.output = problem.input.clone();
    }
    problem
}

/// The axes and the batch in any order, with gaps.
pub fn random_layout(rng: &mut Rng, shape: &[u64], batch: u64) -> Strides {
    let mut order: Vec<usize> = (0..=shape.len()).collect();
    rng.shuffle(&mut order);
    let (mut strides, mut size) = (vec![0; shape.len() + 1], rng.u64(1..=2));
    for axis in order {
        strides[axis] = size;
        size = size * shape.get(axis).unwrap_or(&batch) + rng.u64(..2);
    }
    (strides[..shape.len()].to_vec(), strides[shape.len()])
}
