//! Cosine and sine transforms, alone and beside Fourier's, against their definitions.

use std::ops::Range;

use anyhow::{Result, ensure};
use fastrand::Rng;
use vkprim::fft::Kind::{Dct1, Dct2, Dct3, Dct4, Dst1, Dst2, Dst3, Dst4};
use vkprim::fft::{self, Fft, Norm};
use vkprim::{Bf16, F16};
use vkprim_suite::Depth::{Brief, Full, Normal};
use vkprim_suite::fft::bench::random;
use vkprim_suite::fft::placement::Float;
use vkprim_suite::fft::problem::Kind::{
    ComplexToReal, Forward, Inverse, RealToComplex, RealToReal, RealToRealInverse,
};
use vkprim_suite::fft::problem::Problem;
use vkprim_suite::fft::support::{check_all, has_f64, with_short_passes};
use vkprim_suite::fft::trig::{Definition, TRIG_KINDS};
use vkprim_suite::fft::twin::{Complex64, relative_error};
use vkprim_suite::{Case, Rig};

use super::transforms::{double, random_of_rank, short_passes, single, with_random_layouts};

const NORMS: [Norm; 3] = [Norm::Backward, Norm::Ortho, Norm::Forward];

pub fn cases() -> Vec<Case> {
    vec![
        single("trig/a_dct_and_its_inverse_match", Brief, || {
            vec![
                line(Dct2, 48),
                Problem { kind: RealToRealInverse, ..line(Dct2, 96).norm(Norm::Ortho) },
            ]
        }),
        Case::new("trig/the_twin_gives_scipys_results", Normal, |_| twin_gives_scipys_results()),
        single("trig/every_type_matches_at_even_and_odd_lengths", Normal, || {
            let both = |kind| [line(kind, 8).norm(Norm::Ortho), line(kind, 7)];
            TRIG_KINDS.into_iter().flat_map(both).collect()
        }),
        single("trig/the_shortest_and_prime_lengths_match", Normal, || {
            vec![line(Dct1, 2), line(Dst3, 1), line(Dct3, 74), line(Dst4, 37)]
        }),
        short_passes("trig/split_lengths_match", Normal, || {
            vec![line(Dst2, 35), line(Dct3, 36), line(Dct4, 40), line(Dst1, 19)]
        }),
        single("trig/each_axis_has_its_own_kind", Normal, || {
            vec![
                Problem::new(RealToReal, &[6, 5]).trig(0, Dst3).trig(1, Dct1).batch(2).in_place(),
                Problem::new(RealToComplex, &[6, 8]).trig(0, Dct2).batch(2),
                Problem::new(ComplexToReal, &[5, 4]).trig(1, Dst2).output(&[1, 6], 25).batch(2),
                Problem::new(Inverse, &[3, 4]).trig(1, Dct4),
            ]
        }),
        Case::new("trig/windows_and_halves_match", Normal, |rig| {
            Problem::new(RealToComplex, &[4, 3]).trig(1, Dst2).windowed().check::<F16>(rig)
        }),
        double("trig/f64_has_full_precision", Normal, || vec![line(Dct4, 12), line(Dst3, 10)]),
        single("sweep/trig/every_length_to_130", Full, every_length),
        double("sweep/trig/every_length_to_130_in_f64", Full, every_length),
        Case::new("sweep/trig/long_lengths", Full, long_lengths::<f32>),
        Case::new("sweep/trig/long_lengths_in_f64", Full, |rig| {
            if has_f64(rig) { long_lengths::<f64>(rig) } else { Ok(()) }
        }),
        Case::new("sweep/trig/other_tilings", Full, other_tilings),
        Case::new("sweep/trig/random_problems", Full, |rig| {
            random_problems(rig, 0..60, 30_000)?;
            random_problems(&with_short_passes(rig)?, 100..130, 600)
        }),
    ]
}

/// With enough items that the error of even the shortest is an average.
pub fn line(kind: fft::Kind, len: u64) -> Problem {
    Problem::all_trig(kind, &[len]).batch(3 + 100 / len)
}

/// The norms and the directions take turns. An inverse only swaps types 2 and 3, so every type still
/// runs at every length.
fn every_length() -> Vec<Problem> {
    let problem = |kind, len: u64| Problem {
        kind: if len % 4 < 2 { RealToReal } else { RealToRealInverse },
        ..line(kind, len).norm(NORMS[len as usize % 3])
    };
    let of_kind = |kind| (1 + u64::from(kind == Dct1)..=130).map(move |len| problem(kind, len));
    TRIG_KINDS.into_iter().flat_map(of_kind).collect()
}

/// Every output against the twin's FFT, and a sample of them against their direct sums.
fn long_lengths<T: Float>(rig: &Rig) -> Result<()> {
    const SAMPLED: usize = 100;
    const LENGTHS: [u64; 6] = [1000, 1009, 2018, 4096, 59_049, 65_537];
    const LONGEST: [u64; 2] = [1_000_003, 1 << 20];
    let mut lines =
        Vec::from_iter(LENGTHS.into_iter().flat_map(|len| TRIG_KINDS.map(|kind| (kind, len))));
    // The twin takes seconds for each of these, so the two precisions share them out.
    let turn = |index: usize| LONGEST[(index / 4 + size_of::<T>() / 8) % 2];
    lines.extend(TRIG_KINDS.into_iter().enumerate().map(|(index, kind)| (kind, turn(index))));
    check_all(&lines, |&(kind, len)| {
        let input = random::<T>(len);
        let output = rig.gpu.transform(Fft::real_to_real(&[len], kind), &input)?;
        let [input, output] =
            [input, output].map(|all| Vec::from_iter(all.into_iter().map(T::widened)));

        let problem = line(kind, len).batch(1);
        problem.compare::<T>(&complex(&output), &complex(&input))?;
        let sample = (0..len as usize).step_by((len as usize / SAMPLED) | 1);
        let direct = Definition::new(kind, len, false, false).direct(&input, sample.clone());
        let error =
            relative_error(&complex(&Vec::from_iter(sample.map(|k| output[k]))), &complex(&direct));
        ensure!(error <= problem.bound::<T>(), "the sample is off by {error:.2e}");
        Ok(())
    })
}

fn complex(reals: &[f64]) -> Vec<Complex64> {
    reals.iter().map(Complex64::from).collect()
}

/// Exchanges of the two parts in turn, passes that save registers, and Bluestein across a seam.
fn other_tilings(rig: &Rig) -> Result<()> {
    let in_parts = rig.tuned(vkprim::ProfileEntry::new("fft.f32").set("whole_bytes", 0))?;
    let saving = rig.limited(|limits| limits.invocation_registers = Some(1))?;
    for rig in [&in_parts, &saving] {
        let problems = [line(Dct2, 600), line(Dst3, 600), line(Dct4, 600), line(Dct3, 2 * 3125)];
        check_all(&problems, |problem| problem.check::<f32>(rig))?;
    }
    let seamed = with_short_passes(rig)?.limited(|limits| limits.max_binding_bytes = 8 * 2048)?;
    check_all(&[Dct2, Dst3], |&kind| line(kind, 761).check::<f32>(&seamed))
}

fn random_problems(rig: &Rig, seeds: Range<u64>, most: u64) -> Result<()> {
    let problems = Vec::from_iter(seeds.map(|seed| (seed, random_problem(seed, most))));
    check_all(&problems, |(seed, problem)| match seed % 7 {
        0 => problem.check::<F16>(rig),
        1 => problem.check::<Bf16>(rig),
        2 if has_f64(rig) => problem.check::<f64>(rig),
        _ => problem.check::<f32>(rig),
    })
}

/// Any mix of kinds on up to four axes, with any layouts.
pub fn random_problem(seed: u64, most: u64) -> Problem {
    let mut rng = Rng::with_seed(seed + 1);
    let ranks = if seed % 4 == 3 { 3..=4 } else { 1..=3 };
    let mut problem = Problem { windowed: seed % 5 == 4, ..random_of_rank(seed, ranks, most) };
    let mut axes = problem.axes.clone();
    rng.shuffle(&mut axes);
    let trig_axes = rng.usize(1..=axes.len());
    problem.kind = match (trig_axes == axes.len(), rng.usize(..4)) {
        (true, turn) => [RealToReal, RealToRealInverse, RealToReal, Inverse][turn],
        (false, turn) => [RealToComplex, ComplexToReal, Forward, Inverse][turn],
    };
    for &axis in &axes[..trig_axes] {
        let first_kind = usize::from(problem.shape[axis] == 1);
        problem = problem.trig(axis, TRIG_KINDS[rng.usize(first_kind..TRIG_KINDS.len())]);
    }
    with_random_layouts(problem, &mut rng, seed.is_multiple_of(3))
}

/// SciPy's `dct` and `dst` of 1, 3, 7, with the default norm and then with "ortho".
fn twin_gives_scipys_results() -> Result<()> {
    #[rustfmt::skip]
    const RESULTS: [(fft::Kind, [[f64; 3]; 2]); 8] = [
        (Dct1, [[14.0, -6.0, 2.0], [6.12132034, -4.24264069, 1.87867966]]),
        (Dct2, [[22.0, -10.39230485, 2.0], [6.35085296, -4.24264069, 0.81649658]]),
        (Dct3, [[13.19615242, -13.0, 2.80384758], [5.55640865, -5.1381258, 1.31376796]]),
        (Dct4, [[9.79795897, -12.72792206, 9.79795897], [4.0, -5.19615242, 4.0]]),
        (Dst1, [[17.3137085, -12.0, 5.3137085], [6.12132034, -4.24264069, 1.87867966]]),
        (Dst2, [[14.0, -10.39230485, 10.0], [5.71547607, -4.24264069, 2.88675135]]),
        (Dst3, [[13.19615242, -5.0, 2.80384758], [6.57102052, -3.2249553, 2.32837983]]),
        (Dst4, [[18.28324035, -4.24264069, 1.3126776], [7.46410162, -1.73205081, 0.53589838]]),
    ];
    let input = [1.0, 3.0, 7.0];
    for (kind, results) in RESULTS {
        for (norm, scipy) in [Norm::Backward, Norm::Ortho].into_iter().zip(results) {
            let problem = line(kind, 3).norm(norm);
            let error = relative_error(&problem.expected(&complex(&input)), &complex(&scipy));
            let back = Problem { kind: RealToRealInverse, ..problem }.expected(&complex(&scipy));
            let error = error.max(relative_error(&back, &complex(&input)));
            ensure!(error <= 1e-8, "{kind:?} with {norm:?} is off by {error:.2e}");
        }
    }
    Ok(())
}
