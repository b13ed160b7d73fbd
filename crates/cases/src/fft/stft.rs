//! The inverse STFT, against the twin and against the signal that it came from.

use anyhow::{Result, ensure};
use bytemuck::Pod;
use vkprim::fft::{self, Fft, FftBuilder, Layout, Norm};
use vkprim::{F16, Len};
use vkprim_suite::Depth::{Brief, Full, Normal};
use vkprim_suite::fft::bench::random;
use vkprim_suite::fft::placement::{Float, Placement, dense};
use vkprim_suite::fft::problem::Kind::{ComplexToReal, Inverse, RealToRealInverse};
use vkprim_suite::fft::problem::{LARGEST_ERROR, Problem};
use vkprim_suite::fft::stft::{hann, overlap_add};
use vkprim_suite::fft::support::{check_all, has_f64, initialize, with_short_passes};
use vkprim_suite::fft::twin::{Complex64, check_rounded, relative_error};
use vkprim_suite::operators::labelled_inverse;
use vkprim_suite::{Case, Rig, expect_error, same};

pub fn cases() -> Vec<Case> {
    let frames = |len, count| Problem::new(ComplexToReal, &[len]).batch(count);
    vec![
        Case::new("stft/the_inverse_gives_the_signal_back", Brief, |rig| round_trip(rig, 64, 24)),
        Case::new("stft/frames_are_added_as_scipy_does", Normal, move |rig| {
            // Two interleaved channels, and complex signals along the first of two axes.
            let stereo = Problem::new(ComplexToReal, &[2, 6]).axes(&[1]).output(&[1, 3], 12);
            let columns = Problem::new(Inverse, &[5, 3]).axes(&[0]).norm(Norm::Ortho);
            let all = [(frames(20, 30), 1), (stereo.batch(7), 4), (columns.batch(4), 5)];
            check_all(&all, |(problem, hop)| check::<f32>(rig, problem, *hop))
        }),
        Case::new("stft/every_precision_is_added", Normal, move |rig| {
            check::<F16>(rig, &frames(6, 9), 3)?;
            if has_f64(rig) { check::<f64>(rig, &frames(20, 9), 7) } else { Ok(()) }
        }),
        Case::new("stft/the_device_may_count_the_frames", Normal, the_device_may_count_the_frames),
        Case::new("stft/bad_descriptions_and_slices_are_refused", Normal, bad_uses_are_refused),
        Case::new("sweep/stft", Full, move |rig| {
            let usual = [
                (400, 160),
                (512, 128),
                (1024, 512),
                (2048, 512),
                (4096, 1024),
                (1009, 300),
                (512, 1),
            ];
            check_all(&usual, |&(frame, hop)| round_trip(rig, frame, hop))?;
            let volumes = Problem::new(ComplexToReal, &[2, 3, 9, 2]).axes(&[2]).batch(5);
            let cosines =
                Problem { kind: RealToRealInverse, ..frames(16, 6) }.trig(0, fft::Kind::Dct4);
            let transposed = frames(16, 40).input(&[40], 1);
            let all =
                [(volumes, 4), (cosines, 8), (transposed, 5), (frames(1, 5), 1), (frames(8, 1), 3)];
            check_all(&all, |(problem, hop)| check::<f32>(rig, problem, *hop))?;
            check::<f32>(&with_short_passes(rig)?, &frames(96, 5), 32)
        }),
    ]
}

/// With half a frame of zeros before the signal and at least as many after it, as SciPy pads.
fn round_trip(rig: &Rig, frame: u64, hop: u64) -> Result<()> {
    let (gpu, window, len) = (&rig.gpu, hann(frame), 10 * frame);
    let (signal, kept) = (random::<f32>(len), frame as usize / 2..(frame / 2 + len) as usize);
    let mut padded = vec![0.0; (len.next_multiple_of(hop) + frame) as usize];
    padded[kept.clone()].copy_from_slice(&signal);

    let weights = gpu.upload(&window)?;
    let forward =
        Fft::real_to_complex(&[frame]).input(Layout::new(&[1], hop)).window(weights.slice());
    let spectra = gpu.transform(forward, &padded)?;
    let back =
        gpu.transform(Fft::complex_to_real::<f32>(&[frame]).overlap_add(&window, hop), &spectra)?;
    ensure!(back.len() == padded.len(), "{} samples came back, of {}", back.len(), padded.len());
    // The samples lie between -1 and 1.
    for (at, (got, sample)) in back[kept].iter().zip(signal).enumerate() {
        ensure!((got - sample).abs() <= 1e-6, "sample {at} is {got}, not {sample}");
    }
    Ok(())
}

/// No weight is small, so that the ends of a signal are as accurate as the rest.
fn window(len: u64) -> Vec<f32> {
    random::<f32>(len).iter().map(|weight| weight.signum() + weight / 2.0).collect()
}

/// `problem` describes the frames' transform, but its output layout is that of the signals.
fn check<T: Float>(rig: &Rig, problem: &Problem, hop: u64) -> Result<()> {
    let shape = &problem.shape;
    match problem.kind {
        ComplexToReal => run::<T, _, _>(rig, problem, hop, Fft::complex_to_real::<T>(shape)),
        Inverse => run::<T, _, _>(rig, problem, hop, Fft::complex::<T>(shape).inverse()),
        _ => run::<T, _, _>(
            rig,
            problem,
            hop,
            Fft::real_to_real::<T>(shape, fft::Kind::Dct2).inverse(),
        ),
    }
}

fn run<T: Float, I: Pod, O: Pod>(
    rig: &Rig,
    problem: &Problem,
    hop: u64,
    builder: FftBuilder<I, O>,
) -> Result<()> {
    let (axis, frames) = (problem.axes[0], problem.batch);
    let window = window(problem.shape[axis]);
    let built = problem.describe(builder).overlap_add(&window, hop).build(rig.device())?;
    let (fft, tables) = initialize(rig, &built)?;

    let mut signal_shape = problem.shape.clone();
    signal_shape[axis] += (frames - 1) * hop;
    let [from, in_frames] = problem.placements();
    let to = Placement::new(&signal_shape, problem.output.as_ref(), 1, in_frames.parts);
    let (input, before) = (from.random::<T>(from.len(), 1), to.random::<T>(to.len(), 2));
    let (source, target) = (rig.guarded(&input, from.parts)?, rig.guarded(&before, to.parts)?);
    let (scratch, batch) = (rig.scratch(fft.scratch())?, Len::Host(frames));
    rig.run(|rec| fft.record(rec, source.slice.cast(), target.slice.cast(), batch, scratch.slice))?;
    let output = target.read()?;
    same("the gaps", &to.gaps(output.clone()), &to.gaps(before))?;
    scratch.read()?;
    tables.read()?;

    let expected = signals(problem, &problem.expected(&from.gather(&input)), &window, hop);
    if size_of::<T>() == 2 {
        return check_rounded::<T>(&to.gather(&output), &expected, LARGEST_ERROR);
    }
    let error = relative_error(&to.gather(&output), &expected);
    ensure!(
        error <= problem.bound::<T>(),
        "the relative error is {error:.2e} with\n{}",
        fft.plan()
    );
    Ok(())
}

/// The signals, in C order, that the batch of `frames` gives.
fn signals(problem: &Problem, frames: &[Complex64], window: &[f32], hop: u64) -> Vec<Complex64> {
    let (strides, item) = dense(&problem.shape);
    let (inner, item) = (strides[problem.axes[0]] as usize, item as usize);
    let block = window.len() * inner;
    let mut all = Vec::new();
    for outer in 0..item / block {
        let signal = |column: usize| {
            let own = frames
                .chunks(item)
                .flat_map(|item| item[outer * block..][..block][column..].iter().step_by(inner));
            overlap_add(&Vec::from_iter(own.copied()), window, hop as usize)
        };
        let columns = Vec::from_iter((0..inner).map(signal));
        all.extend(
            (0..columns[0].len()).flat_map(|time| columns.iter().map(move |signal| signal[time])),
        );
    }
    all
}

/// Recorded once with a capacity of 40 frames and an input of 30, and replayed with each count.
fn the_device_may_count_the_frames(rig: &Rig) -> Result<()> {
    const FRAME: u64 = 20;
    const HOP: u64 = 7;
    const HELD: usize = 30;
    const BINS: usize = FRAME as usize / 2 + 1;
    let describe = || Fft::complex_to_real::<f32>(&[FRAME]).overlap_add(&window(FRAME), HOP);
    let (fft, _tables) = initialize(rig, &describe().max_batch(40).build(rig.device())?)?;
    let spectra: Vec<[f32; 2]> =
        bytemuck::pod_collect_to_vec(&random::<f32>((2 * HELD * BINS) as u64));
    let before = vec![7.0; (HELD - 1) * HOP as usize + FRAME as usize];
    let (source, target) = (rig.guarded(&spectra, 1)?, rig.guarded(&before, 1)?);
    let (count, scratch) = (rig.guarded(&[0u32], 1)?, rig.scratch(fft.scratch())?);
    let mut commands = rig.record(|rec| {
        fft.record(rec, source.slice, target.slice, Len::Device(count.slice), scratch.slice)
    })?;
    for frames in [0, 1, 19, u32::MAX] {
        rig.gpu.write(count.slice, &[frames])?;
        rig.gpu.write(target.slice, &before)?;
        commands.submit()?;
        let mut expected =
            rig.gpu.transform(describe(), &spectra[..BINS * HELD.min(frames as usize)])?;
        expected.extend(&before[expected.len()..]);
        same(&format!("the signal of {frames} frames"), &target.read()?, &expected)?;
    }
    scratch.read().map(drop)
}

fn bad_uses_are_refused(rig: &Rig) -> Result<()> {
    let (gpu, device) = (&rig.gpu, rig.device());
    let describe =
        |hop| Fft::complex_to_real::<f32>(&[20]).overlap_add(&hann(20), hop).max_batch(3);
    expect_error(describe(20).build(device), "cannot be inverted at a hop of 20")?;
    let weights = gpu.upload(&hann(20))?;
    expect_error(describe(7).window(weights.slice()).build(device), "leave out window()")?;
    // SAFETY: nothing is run.
    let storing = unsafe { describe(7).custom(labelled_inverse::OPERATOR) };
    expect_error(storing.build(device), "none that stores")?;

    let (fft, _tables) = gpu.initialize(&describe(7).build(device)?)?;
    let (spectra, signal, scratch) =
        (gpu.buffer(33)?, gpu.buffer(33)?, gpu.scratch(fft.scratch())?);
    let short = rig
        .run(|rec| fft.record(rec, spectra.slice(), signal.slice(), Len::Host(3), scratch.slice()));
    expect_error(short, "a batch of 3 spans 34")
}
