//! A user's load and store.

use anyhow::{Context, Result, bail, ensure};
use bytemuck::{Pod, Zeroable};
use vkprim::fft::{Convolution, Fft, FftBuilder, Kind, Mode};
use vkprim::{Len, Slice, TexelFormat};
use vkprim_suite::Depth::{Full, Normal};
use vkprim_suite::fft::bench::random;
use vkprim_suite::fft::placement::{Float, Placement};
use vkprim_suite::fft::problem::Kind::{ComplexToReal, Forward, Inverse, RealToComplex};
use vkprim_suite::fft::problem::{KINDS, Problem};
use vkprim_suite::fft::support::{check_all, has_f64, initialize, with_short_passes};
use vkprim_suite::fft::twin::{Complex64, convolution_at, relative_error};
use vkprim_suite::operators::{labelled_complex, labelled_forward, labelled_inverse, pictured};
use vkprim_suite::probe::{self, Probe};
use vkprim_suite::{Case, Rig, expect_error, same};

use super::transforms::{line, random_problem};
use super::trig;

pub fn cases() -> Vec<Case> {
    vec![
        Case::new("fused/a_convolution_goes_from_a_texture_to_an_image", Normal, |rig| {
            pictures(rig, [13, 6], [3, 4])
        }),
        Case::new("fused/an_operator_gets_each_element_with_its_coordinates", Normal, |rig| {
            let problems = [
                Problem::new(Inverse, &[3, 4, 5]).axes(&[1, 0]).batch(2),
                line(RealToComplex, 12).input(&[2], 25).windowed(),
                line(ComplexToReal, 9).output(&[3], 1),
            ];
            check_all(&problems, |problem| labelled(rig, problem))
        }),
        Case::new("fused/an_operator_takes_cosines_and_four_axes", Normal, |rig| {
            let problems = [
                Problem::new(Forward, &[2, 3, 2, 4]).axes(&[0]).trig(0, Kind::Dst2).batch(2),
                Problem::new(ComplexToReal, &[2, 3, 4, 6]).axes(&[1, 3]).trig(3, Kind::Dct2),
            ];
            check_all(&problems, |problem| labelled(rig, problem))
        }),
        Case::new("fused/an_operator_adds_no_trip", Full, an_operator_adds_no_trip),
        Case::new("fused/bad_uses_of_an_operator_are_refused", Normal, bad_uses_are_refused),
        Case::new("fused/long_plans_take_operators", Full, long_plans),
        Case::new("sweep/operators", Full, sweep),
    ]
}

/// The `Input` and `Output` of `labelled.glsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
struct Element<T> {
    parts: [T; 2],
    label: [u32; 4],
}

// SAFETY: with f32 and f64, the fields are plain numbers with no padding between them.
unsafe impl<T: Pod> Zeroable for Element<T> {}
unsafe impl<T: Pod> Pod for Element<T> {}

const GAIN: f32 = -2.0;
/// Fewer than most axes have points, so that `vkp_extra` must clamp.
const OFFSETS: [f32; 3] = [0.5, -0.25, 0.125];

fn labelled(rig: &Rig, problem: &Problem) -> Result<()> {
    let shape = &problem.shape;
    // SAFETY: the operators have no loops, and the one in f64 is built only where that exists.
    unsafe {
        let complex = |builder: FftBuilder<[f32; 2], [f32; 2]>| {
            run::<f32, _, _>(rig, problem, builder.custom(labelled_complex::OPERATOR))
        };
        match problem.kind {
            Forward => complex(Fft::complex(shape)),
            Inverse => complex(Fft::complex(shape).inverse()),
            RealToComplex if !has_f64(rig) => Ok(()),
            RealToComplex => {
                let builder = Fft::real_to_complex::<f64>(shape);
                run::<f64, _, _>(rig, problem, builder.custom(labelled_forward::OPERATOR))
            }
            ComplexToReal => {
                let builder = Fft::complex_to_real::<f32>(shape);
                run::<f32, _, _>(rig, problem, builder.custom(labelled_inverse::OPERATOR))
            }
            other => bail!("no labelled operator suits {other:?}"),
        }
    }
}

/// The place and the label of each element of a batch, in C order.
fn labels(problem: &Problem, is_input: bool) -> Vec<(usize, [u32; 4])> {
    let is_signal = is_input == matches!(problem.kind, Forward | RealToComplex);
    let shape = if is_signal { problem.shape.clone() } else { problem.spectrum_shape() };
    let layout = if is_input { &problem.input } else { &problem.output };
    let label = |mut index: u64| {
        let mut label = [0; 4];
        // Of four axes, z counts through the first two.
        let (outer, inner) = shape.split_at(shape.len().saturating_sub(2));
        let lens = inner.iter().rev().copied().chain([outer.iter().product()]);
        for (coordinate, len) in label.iter_mut().zip(lens) {
            (*coordinate, index) = ((index % len) as u32, index / len);
        }
        label[3] = index as u32;
        label
    };
    let places = Placement::new(&shape, layout.as_ref(), problem.batch, 1).starts;
    places.into_iter().zip((0..).map(label)).collect()
}

fn run<T: Float, E: Pod, P: Pod>(
    rig: &Rig,
    problem: &Problem,
    builder: FftBuilder<E, E, P>,
) -> Result<()> {
    let (builder, _window) = problem.with_window::<T, _, _, _>(rig, builder)?;
    let (fft, _tables) = initialize(rig, &problem.describe(builder).build(rig.device())?)?;
    let (from, to) = (labels(problem, true), labels(problem, false));
    let unused = |places: &[(usize, _)]| {
        let len = places.iter().map(|place| place.0 + 1).max().unwrap_or(0);
        vec![Element { parts: [T::nearest(f64::NAN); 2], label: [u32::MAX; 4] }; len]
    };
    let (mut input, mut loaded) = (unused(&from), Vec::new());
    for (&(place, label), parts) in from.iter().zip(random::<T>(2 * from.len() as u64).chunks(2)) {
        input[place] = Element { parts: [parts[0], parts[1]], label };
        let offset = OFFSETS[(label[0] as usize).min(OFFSETS.len() - 1)];
        let part =
            |part: T| T::nearest(part.widened() * f64::from(GAIN) + f64::from(offset)).widened();
        let imaginary = if problem.kind == RealToComplex { 0.0 } else { part(parts[1]) };
        loaded.push(Complex64::new(part(parts[0]), imaginary));
    }

    let mut expected = unused(&to);
    let (source, target) =
        (rig.guarded(&input, problem.offset)?, rig.guarded(&expected, problem.offset)?);
    let (offsets, scratch) = (rig.guarded(&OFFSETS, 1)?, rig.scratch(fft.scratch())?);
    let fft = fft.using(offsets.slice).with(bytemuck::cast_ref(&GAIN))?;
    let batch = Len::Host(problem.batch);
    rig.run(|rec| fft.record(rec, source.slice.cast(), target.slice.cast(), batch, scratch.slice))?;
    scratch.read()?;

    let (output, mut stored) = (target.read()?, Vec::new());
    for (place, label) in to {
        let parts = output[place].parts;
        expected[place] = Element { parts, label };
        let imaginary = if problem.kind == ComplexToReal { 0.0 } else { parts[1].widened() };
        stored.push(Complex64::new(parts[0].widened(), imaginary));
    }
    same("the labels and the gaps", &output, &expected)?;
    problem.compare::<T>(&stored, &loaded).with_context(|| fft.plan().to_string())
}

/// Convolves the channels of a region of `size`, as many as the device counts. A height of 1 makes
/// it a convolution of one axis.
fn pictures(rig: &Rig, size @ [width, height]: [u32; 2], kernel_size: [u64; 2]) -> Result<()> {
    const ORIGIN: [u32; 2] = [2, 1];
    const SHIFT: [i32; 2] = [3, -1];
    const CHANNELS: usize = 3;
    const UNTOUCHED: f32 = 7.0;
    let (gpu, whole) = (&rig.gpu, size.map(|side| side + 5));
    let texels = random::<f32>(4 * u64::from(whole[0] * whole[1]));
    let texture = gpu.upload_image(TexelFormat::RGBA32_FLOAT, whole, &texels)?;
    let (area, rank) = ((width * height) as usize, usize::from(height > 1) + 1);
    let image = gpu.storage_image(TexelFormat::R32_FLOAT, [width, 4 * height], 1)?;
    gpu.write_level(&image, 0, &vec![UNTOUCHED; 4 * area])?;

    let (shape, kernel_shape) = ([height, width].map(u64::from), [kernel_size[1], kernel_size[0]]);
    let builder = Convolution::real::<f32>(&shape[2 - rank..], &kernel_shape[2 - rank..]);
    // SAFETY: the operator has no loops, and there are no more items than channels.
    let builder = unsafe { builder.mode(Mode::Same).max_batch(4).custom(pictured::OPERATOR) };
    let built = builder.image_format(TexelFormat::R32_FLOAT).build(rig.device())?;
    let (blur, _tables) = initialize(rig, &built)?;
    let taps = random::<f32>(kernel_size[0] * kernel_size[1]);
    let (kernel, count) = (gpu.upload(&taps)?, gpu.upload(&[CHANNELS as u32])?);
    let (spectrum, scratch) = (rig.scratch(blur.spectrum())?, rig.scratch(blur.scratch())?);
    let region = texture.texture().region(ORIGIN, size)?;
    rig.run(|rec| {
        blur.record_spectrum(rec, kernel.slice(), spectrum.slice, scratch.slice)?;
        rec.compute_barrier();
        let blur = blur.using(region).using(image.levels()[0]);
        let (none, batch) = (Slice::default(), Len::Device(count.slice()));
        blur.with(&pictured::Params { shift: SHIFT })?.record(
            rec,
            none,
            spectrum.slice,
            none,
            batch,
            scratch.slice,
        )
    })?;
    scratch.read()?;

    let got = gpu.read_level::<f32>(&image, 0)?;
    same("the item past the count", &got[CHANNELS * area..], &vec![UNTOUCHED; area])?;
    let complex = |reals: &[f32]| Vec::from_iter(reals.iter().map(|&real| f64::from(real).into()));
    let pixels = || (0..height).flat_map(|y| (0..width).map(move |x| [x, y]));
    for (channel, got) in got.chunks(area).take(CHANNELS).enumerate() {
        let texel = |at: [u32; 2]| {
            let [x, y] = [0, 1].map(|axis| {
                ORIGIN[axis] + at[axis].saturating_add_signed(SHIFT[axis]).min(size[axis] - 1)
            });
            texels[4 * (y * whole[0] + x) as usize + channel]
        };
        let (input, taps) = (complex(&Vec::from_iter(pixels().map(texel))), complex(&taps));
        let direct = |[x, y]: [u32; 2]| {
            let at = [
                u64::from(y) + (kernel_shape[0] - 1) / 2,
                u64::from(x) + (kernel_shape[1] - 1) / 2,
            ];
            convolution_at(&input, &shape, &taps, &kernel_shape, &at)
        };
        let error = relative_error(&complex(got), &Vec::from_iter(pixels().map(direct)));
        ensure!(error <= 5e-7, "channel {channel} is off by {error:.2e} with\n{}", blur.plan());
    }
    Ok(())
}

/// Each texel is read once and each is written once, with nothing through any buffer but scratch.
fn an_operator_adds_no_trip(rig: &Rig) -> Result<()> {
    // Rows that are padded to a power of two fill every tile, so that no idle invocation repeats a load.
    const SIZE: [u32; 2] = [63, 64];
    let probe = Probe::new(rig)?;
    pictures(&probe.rig, SIZE, [2, 2])?;
    let traffic = probe.take()?;
    let fused =
        |binding| probe::bytes(&traffic, |t| t.kernel == "fft_one_way" && t.binding == binding);
    // A row's half spectrum has 33 points. The way back reads 32 mirror pairs of them.
    // The one point of padding is a masked load of its neighbour.
    let rows = 3 * 64;
    let moved = ["texels", "image", "source", "target"].map(fused);
    same("the bytes", &moved, &[4 * rows * 64, 4 * rows * 63, 8 * rows * 2 * 32, 8 * rows * 33])
}

fn bad_uses_are_refused(rig: &Rig) -> Result<()> {
    const FORMAT: TexelFormat<f32> = TexelFormat::R32_FLOAT;
    let (gpu, device, one) = (&rig.gpu, rig.device(), Len::Host(1));
    // SAFETY: nothing is run.
    let blur = || unsafe { Convolution::real::<f32>(&[2], &[1]).custom(pictured::OPERATOR) };
    expect_error(blur().build(device), "image_format()")?;
    expect_error(blur().image_format(TexelFormat::RGBA8_SRGB).build(device), "cannot write")?;
    expect_error(blur().max_batch(u64::MAX).build(device), "limit of 2^30")?;
    let (blur, _tables) = gpu.initialize(&blur().image_format(FORMAT).build(device)?)?;
    let (blur, none) = (blur.with(&pictured::Params::default())?, Slice::default());
    let (spectrum, scratch) = (gpu.scratch(blur.spectrum())?, gpu.scratch(blur.scratch())?);
    let record = |blur: Convolution<f32, (), ()>| {
        rig.run(|rec| blur.record(rec, none, spectrum.slice(), none, one, scratch.slice()))
    };
    let image = gpu.storage_image(TexelFormat::RGBA8_UNORM, [2, 1], 1)?;
    let (texture, level) = (image.texture(), image.levels()[0]);
    expect_error(record(blur.using(level)), "reads a texture")?;
    expect_error(record(blur.using(texture.region([0, 0], [0, 1])?)), "must have texels")?;
    expect_error(record(blur.using(texture)), "writes an image")?;
    expect_error(record(blur.using(texture).using(level)), "was built for R32_SFLOAT")?;
    let both = gpu.storage_image(FORMAT, [2, 1], 1)?;
    expect_error(record(blur.using(both.texture()).using(both.levels()[0])), "is its texture")?;

    // SAFETY: nothing is run.
    let labelled = || unsafe { Fft::complex::<f32>(&[2]).custom(labelled_complex::OPERATOR) };
    expect_error(labelled().in_place().build(device), "cannot be in place")?;
    let (fft, _tables) = gpu.initialize(&labelled().build(device)?)?;
    let (fft, scratch) = (fft.with(&Default::default())?, gpu.scratch(fft.scratch())?);
    let (input, output) = (gpu.buffer(2)?, gpu.buffer(2)?);
    let record = |fft: Fft<_, _>| {
        rig.run(|rec| fft.record(rec, input.slice(), output.slice(), one, scratch.slice()))
    };
    expect_error(record(fft.clone()), "reads a slice")?;
    expect_error(record(fft.using(input.slice())), "Extra has 4 bytes")?;
    expect_error(record(fft.using(output.slice().cast::<f32>())), "overlap")?;

    let (plain, _tables) = gpu.initialize(&Fft::complex::<f32>(&[2]).build(device)?)?;
    let (input, output, plain) =
        (input.slice().cast(), output.slice().cast(), plain.using(texture));
    expect_error(
        rig.run(|rec| plain.record(rec, input, output, one, scratch.slice())),
        "without custom()",
    )
}

fn sweep(rig: &Rig) -> Result<()> {
    let check = |rig: &Rig, seeds: std::ops::Range<u64>, most| {
        let problem = |seed| Problem {
            in_place: false,
            windowed: seed % 4 == 0,
            ..random_problem(seed, most)
        };
        check_all(&Vec::from_iter(seeds.map(problem)), |problem| labelled(rig, problem))
    };
    check(rig, 500..524, 5000)?;
    let mixed = (0..40).map(|seed| Problem { in_place: false, ..trig::random_problem(seed, 2000) });
    let mixed = Vec::from_iter(mixed.filter(|problem| problem.kind.real_sides() != [true; 2]));
    check_all(&mixed, |problem| labelled(rig, problem))?;
    check(&with_short_passes(rig)?, 600..612, 600)
}

fn long_plans(rig: &Rig) -> Result<()> {
    let short = with_short_passes(rig)?;
    // Bluestein in one pass on pairs, and in three; and a long real transform.
    for (rig, len) in [(rig, 74), (&short, 37), (&short, 45)] {
        check_all(&KINDS, |&kind| labelled(rig, &line(kind, len)))?;
    }
    pictures(rig, [50, 1], [7, 1])?;
    // In blocks, and with a kernel too long for those.
    pictures(&short, [50, 1], [7, 1])?;
    pictures(&short, [50, 1], [17, 1])?;
    pictures(&short, [41, 23], [6, 5])
}
