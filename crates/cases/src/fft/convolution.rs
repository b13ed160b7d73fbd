//! Convolutions against their definition.

use anyhow::{Result, ensure};
use bytemuck::Pod;
use fastrand::Rng;
use vkprim::fft::{Convolution, ConvolutionBuilder, Layout, Mode};
use vkprim::{F16, Len};
use vkprim_suite::fft::placement::{Float, Placement, Strides};
use vkprim_suite::fft::problem::LARGEST_ERROR;
use vkprim_suite::fft::support::{check_all, has_f64, initialize, with_short_passes};
use vkprim_suite::fft::twin::{check_rounded, convolution_at, relative_error};
use vkprim_suite::{Case, Depth, Rig, expect_error, same};

use super::transforms::random_layout;

#[derive(Clone, Debug)]
struct Problem {
    real: bool,
    shape: Vec<u64>,
    kernel: Vec<u64>,
    mode: Mode,
    batch: u64,
    layouts: [Option<Strides>; 2],
}

fn problem(real: bool, shape: &[u64], kernel: &[u64], mode: Mode) -> Problem {
    Problem {
        real,
        shape: shape.to_vec(),
        kernel: kernel.to_vec(),
        mode,
        batch: 2,
        layouts: [None, None],
    }
}

pub fn cases() -> Vec<Case> {
    let all =
        |rig: &Rig, problems: &[Problem]| check_all(problems, |problem| problem.check::<f32>(rig));
    let random = |seeds: std::ops::Range<u64>, longest| {
        seeds.map(move |seed| random_problem(seed, longest)).collect::<Vec<_>>()
    };
    vec![
        Case::new("convolution_of_an_image_matches", Depth::Brief, move |rig| {
            all(rig, &[problem(true, &[11, 13], &[4, 3], Mode::Same)])
        }),
        Case::new("convolution_matches_in_every_mode", Depth::Normal, move |rig| {
            all(
                rig,
                &[
                    problem(true, &[50], &[7], Mode::Full),
                    problem(false, &[4, 3, 5], &[2, 3, 2], Mode::Valid),
                ],
            )?;
            all(&with_short_passes(rig)?, &[problem(true, &[31], &[40], Mode::Same)])
        }),
        Case::new("blocks/a_long_signal_matches", Depth::Brief, move |rig| {
            in_blocks::<f32>(rig, &[problem(true, &[3001], &[5], Mode::Full)])
        }),
        Case::new("blocks/every_mode_and_any_axis_match", Depth::Normal, move |rig| {
            let interleaved = [Some((vec![2], 1)), Some((vec![3], 1))];
            let problems = [
                problem(false, &[100], &[4], Mode::Valid),
                Problem { layouts: interleaved, ..problem(true, &[77], &[9], Mode::Same) },
                problem(true, &[3, 2, 90], &[2, 1, 3], Mode::Full),
            ];
            in_blocks::<f32>(&with_short_passes(rig)?, &problems)
        }),
        Case::new("convolution_of_four_axes_matches", Depth::Normal, move |rig| {
            all(rig, &[problem(true, &[3, 2, 3, 4], &[2, 1, 1, 3], Mode::Same)])
        }),
        Case::new("sweep/blocks", Depth::Full, move |rig| {
            let long =
                |taps, mode| Problem { batch: 1, ..problem(true, &[1 << 20], &[taps], mode) };
            let stereo = problem(true, &[30_000, 2], &[53, 1], Mode::Same);
            let wide = problem(false, &[20_000], &[1500], Mode::Same);
            let tall = problem(false, &[20_000, 3], &[20, 2], Mode::Valid);
            let single = problem(true, &[9999], &[1], Mode::Full);
            in_blocks::<f32>(rig, &[long(53, Mode::Full), stereo, wide, tall, single])?;
            let shorter = [problem(true, &[20_001], &[511], Mode::Valid)];
            in_blocks::<f32>(rig, &shorter)?;
            in_blocks::<F16>(rig, &shorter)?;
            all(rig, &[problem(false, &[4, 3, 5, 6], &[2, 3, 2, 2], Mode::Full)])?;
            if has_f64(rig) { in_blocks::<f64>(rig, &shorter) } else { Ok(()) }
        }),
        Case::new("convolution_in_f64_has_full_precision", Depth::Normal, |rig| {
            match has_f64(rig) {
                true => problem(true, &[50], &[7], Mode::Same).check::<f64>(rig),
                false => expect_error(
                    Convolution::real::<f64>(&[50], &[7]).build(rig.device()),
                    "shaderFloat64",
                ),
            }
        }),
        Case::new("fused/a_convolution_of_halves_is_rounded_once", Depth::Full, |rig| {
            problem(true, &[50], &[7], Mode::Same).check::<F16>(rig)
        }),
        Case::new("sweep/convolutions_of_halves", Depth::Full, move |rig| {
            check_all(&random(60..68, 3000), |problem| problem.check::<F16>(rig))
        }),
        Case::new("sweep/random_convolutions", Depth::Full, move |rig| {
            all(rig, &random(0..30, 30_000))?;
            all(&with_short_passes(rig)?, &random(30..50, 1000))?;
            check_all(&random(50..if has_f64(rig) { 56 } else { 50 }, 30_000), |problem| {
                problem.check::<f64>(rig)
            })
        }),
    ]
}

/// Checks problems for which the planner must choose overlap-save.
fn in_blocks<T: Float>(rig: &Rig, problems: &[Problem]) -> Result<()> {
    check_all(problems, |problem| {
        let plan = problem.checked_plan::<T>(rig)?;
        ensure!(plan.contains("blocks"), "the case does not reach overlap-save:\n{plan}");
        Ok(())
    })
}

fn random_problem(seed: u64, most: u64) -> Problem {
    let mut rng = Rng::with_seed(seed);
    let rank = rng.u32(1..=3);
    let longest = (most as f64).powf(1.0 / f64::from(rank)) as u64 * u64::from(rank);
    let shape: Vec<u64> = (0..rank).map(|_| rng.u64(..longest) / rng.u64(1..=4) + 1).collect();
    let mode = [Mode::Full, Mode::Same, Mode::Valid][rng.usize(..3)];
    let widest = |len: u64| {
        if mode == Mode::Valid { len } else { 2 * len }.min(30 / u64::from(rank * rank) + 2)
    };
    let kernel: Vec<u64> = shape.iter().map(|&len| rng.u64(1..=widest(len))).collect();
    let mut problem = problem(!seed.is_multiple_of(3), &shape, &kernel, mode);
    problem.layouts = [shape, problem.window().1]
        .map(|shape| rng.bool().then(|| random_layout(&mut rng, &shape, 2)));
    problem
}

impl Problem {
    /// The first index of the full convolution that is kept, and the output's shape.
    fn window(&self) -> (Vec<u64>, Vec<u64>) {
        let axis = |(&len, &kernel): (&u64, &u64)| match self.mode {
            Mode::Full => (0, len + kernel - 1),
            Mode::Same => ((kernel - 1) / 2, len),
            _ => (kernel - 1, len + 1 - kernel),
        };
        self.shape.iter().zip(&self.kernel).map(axis).unzip()
    }

    fn check<T: Float>(&self, rig: &Rig) -> Result<()> {
        self.checked_plan::<T>(rig).map(drop)
    }

    /// Runs and checks it, and returns its plan as printed.
    fn checked_plan<T: Float>(&self, rig: &Rig) -> Result<String> {
        match self.real {
            true => self.run::<T, _>(rig, Convolution::real::<T>(&self.shape, &self.kernel)),
            false => self.run::<T, _>(rig, Convolution::complex::<T>(&self.shape, &self.kernel)),
        }
    }

    fn run<T: Float, E: Pod>(&self, rig: &Rig, builder: ConvolutionBuilder<E>) -> Result<String> {
        let mut builder = builder.mode(self.mode).max_batch(self.batch);
        if let Some((strides, distance)) = &self.layouts[0] {
            builder = builder.input(Layout::new(strides, *distance));
        }
        if let Some((strides, distance)) = &self.layouts[1] {
            builder = builder.output(Layout::new(strides, *distance));
        }
        let (convolution, tables) = initialize(rig, &builder.build(rig.device())?)?;

        let (parts, (first, output_shape)) = (size_of::<E>() / size_of::<T>(), self.window());
        let places = [
            Placement::new(&self.shape, self.layouts[0].as_ref(), self.batch, parts),
            Placement::new(&self.kernel, None, 1, parts),
            Placement::new(&output_shape, self.layouts[1].as_ref(), self.batch, parts),
        ];
        let [input, kernel, before] =
            [0, 1, 2].map(|index| places[index].random::<T>(places[index].len(), index as u64));
        let (source, taps, target) =
            (rig.guarded(&input, 2)?, rig.guarded(&kernel, parts)?, rig.guarded(&before, 2)?);
        let (scratch, spectrum) =
            (rig.scratch(convolution.scratch())?, rig.scratch(convolution.spectrum())?);
        rig.run(|rec| {
            convolution.record_spectrum(rec, taps.slice.cast(), spectrum.slice, scratch.slice)?;
            rec.compute_barrier();
            convolution.record(
                rec,
                source.slice.cast(),
                spectrum.slice,
                target.slice.cast(),
                Len::Host(self.batch),
                scratch.slice,
            )
        })?;
        let output = target.read()?;
        same("the input", &source.read()?, &input)?;
        same("the gaps", &places[2].gaps(output.clone()), &places[2].gaps(before))?;
        [scratch, spectrum, tables].iter().try_for_each(|guarded| guarded.read().map(drop))?;

        let (input, kernel) = (places[0].gather(&input), places[1].gather(&kernel));
        let indices = output_shape.iter().zip(first).fold(
            vec![Vec::new()],
            |heads: Vec<Vec<u64>>, (len, first)| {
                heads
                    .iter()
                    .flat_map(|head| {
                        (first..first + len).map(|index| [head, &[index][..]].concat())
                    })
                    .collect()
            },
        );
        let items = input.chunks(input.len() / self.batch as usize);
        let expected: Vec<_> = items
            .flat_map(|item| {
                indices
                    .iter()
                    .map(|at| convolution_at(item, &self.shape, &kernel, &self.kernel, at))
            })
            .collect();
        let plan = convolution.plan().to_string();
        if size_of::<T>() == 2 {
            return check_rounded::<T>(&places[2].gather(&output), &expected, LARGEST_ERROR)
                .and(Ok(plan));
        }
        let error = relative_error(&places[2].gather(&output), &expected);
        let bound = if size_of::<T>() == 8 { 2e-15 } else { 5e-7 };
        ensure!(error <= bound, "the relative error is {error:.2e} with\n{plan}");
        Ok(plan)
    }
}
