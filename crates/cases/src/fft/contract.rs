//! What every operation promises: lengths, determinism, traffic, limits and errors.

use anyhow::{Result, ensure};
use bytemuck::Pod;
use vkprim::fft::{Convolution, Fft, FftBuilder, Kind, Layout};
use vkprim::{Len, ProfileEntry};
use vkprim_suite::fft::placement::Placement;
use vkprim_suite::fft::problem::Kind::{ComplexToReal, Forward, RealToComplex};
use vkprim_suite::fft::problem::Problem;
use vkprim_suite::fft::support::{check_all, initialize, with_short_passes};
use vkprim_suite::probe::{self, Probe};
use vkprim_suite::{Case, Depth, Rig, expect_error, same};

pub fn cases() -> Vec<Case> {
    vec![
        Case::new(
            "a_device_batch_is_clamped_and_gives_the_same_bits",
            Depth::Brief,
            a_device_batch_is_clamped_and_gives_the_same_bits,
        ),
        Case::new(
            "items_and_ignored_parts_never_leak",
            Depth::Normal,
            items_and_ignored_parts_never_leak,
        ),
        Case::new(
            "kernels_move_what_the_cost_says",
            Depth::Normal,
            kernels_move_what_the_cost_says,
        ),
        Case::new(
            "stages_load_the_twiddles_that_the_cost_says",
            Depth::Normal,
            stages_load_the_twiddles_that_the_cost_says,
        ),
        Case::new("trig/each_real_moves_once_in_one_dispatch", Depth::Normal, each_real_moves_once),
        Case::new(
            "blocks/a_short_kernel_moves_little_more_than_its_signal",
            Depth::Full,
            blocks_move_little,
        ),
        Case::new(
            "grids_fold_and_batches_outgrow_a_binding",
            Depth::Normal,
            grids_fold_and_batches_outgrow_a_binding,
        ),
        Case::new("bluestein_outgrows_a_binding", Depth::Normal, bluestein_outgrows_a_binding),
        Case::new("the_longest_line_is_only_a_preference", Depth::Full, |rig| {
            let short = rig.tuned(ProfileEntry::new("fft.f32").set("longest_line", 32))?;
            Problem::new(Forward, &[23_039]).check::<f32>(&short)
        }),
        Case::new("bad_slices_are_refused", Depth::Normal, bad_slices_are_refused),
    ]
}

fn random(len: u64) -> Vec<f32> {
    Placement::new(&[len], None, 1, 1).random(len as usize, len)
}

/// Recorded once with room for 7 items and slices for 5, and replayed with each count.
fn a_device_batch_is_clamped_and_gives_the_same_bits(rig: &Rig) -> Result<()> {
    const HELD: u64 = 5;
    let mut problems = vec![(rig.clone(), Problem::new(RealToComplex, &[12]))];
    if rig.depth > Depth::Brief {
        let interleaved = Problem::new(RealToComplex, &[36]).input(&[7], 1).output(&[7], 1);
        problems.push((with_short_passes(rig)?, interleaved));
    }
    for (rig, problem) in problems {
        let build = |items| {
            problem
                .clone()
                .batch(items)
                .describe(Fft::real_to_complex::<f32>(&problem.shape))
                .build(rig.device())
        };
        let [from, to] = problem.clone().batch(HELD).placements();
        let (input, before) = (from.random::<f32>(from.len(), 1), to.random::<f32>(to.len(), 2));

        let (exact, _tables) = initialize(&rig, &build(HELD)?)?;
        let (source, target, scratch) =
            (rig.guarded(&input, 0)?, rig.guarded(&before, 0)?, rig.scratch(exact.scratch())?);
        rig.run(|rec| {
            exact.record(rec, source.slice, target.slice.cast(), Len::Host(HELD), scratch.slice)
        })?;
        let whole = to.gather(&target.read()?);
        problem.compare::<f32>(&whole, &from.gather(&input))?;

        let (roomy, _tables) = initialize(&rig, &build(7)?)?;
        let (source, target, scratch) =
            (rig.guarded(&input, 1)?, rig.guarded(&before, 2)?, rig.scratch(roomy.scratch())?);
        let count = rig.guarded(&[0u32], 1)?;
        let mut commands = rig.record(|rec| {
            roomy.record(
                rec,
                source.slice,
                target.slice.cast(),
                Len::Device(count.slice),
                scratch.slice,
            )
        })?;
        for items in [0, 1, 3, 5, 6, u32::MAX] {
            rig.gpu.write(count.slice, &[items])?;
            rig.gpu.write(target.slice, &before)?;
            commands.submit()?;
            let done = whole.len() / HELD as usize * items.min(HELD as u32) as usize;
            let expected = [&whole[..done], &to.gather(&before)[done..]].concat();
            ensure!(
                to.gather(&target.read()?) == expected,
                "{problem:?} differs with a count of {items}"
            );
        }
        scratch.read()?;
    }
    Ok(())
}

/// A NaN spoils its own item alone, and nothing in the imaginary parts that symmetry makes zero.
fn items_and_ignored_parts_never_leak(rig: &Rig) -> Result<()> {
    for len in [45, 74] {
        let bins = len as usize / 2 + 1;
        let inverse =
            |spectra: &[[f32; 2]]| rig.gpu.transform(Fft::complex_to_real(&[len]), spectra);
        let mut spectra: Vec<[f32; 2]> = bytemuck::pod_collect_to_vec(&random(6 * bins as u64));
        let clean = inverse(&spectra)?;
        spectra[0][1] = f32::NAN;
        spectra[bins + 3][0] = f32::NAN;
        if len % 2 == 0 {
            spectra[3 * bins - 1][1] = f32::INFINITY;
        }
        let (got, len) = (inverse(&spectra)?, len as usize);
        same("the first item", &got[..len], &clean[..len])?;
        same("the last item", &got[2 * len..], &clean[2 * len..])?;
    }
    Ok(())
}

/// The probe also fails on any access past a binding, which guard words cannot always show.
fn kernels_move_what_the_cost_says(rig: &Rig) -> Result<()> {
    let probe = Probe::new(&with_short_passes(rig)?)?;
    let rig = &probe.rig;
    counted(&probe, Fft::complex::<f32>(&[256]), 256, 256, true)?;
    counted(&probe, Fft::real_to_complex::<f32>(&[64]), 64, 33, false)?;
    counted(&probe, Fft::complex::<f32>(&[31]), 31, 31, false)?;
    for problem in [Problem::new(RealToComplex, &[19]), Problem::new(ComplexToReal, &[3, 10])] {
        problem.batch(3).check::<f32>(rig)?;
        probe.take()?;
    }
    Ok(())
}

/// The stages of these have several rounds. Some keep their first round's twiddles, and some cannot.
fn stages_load_the_twiddles_that_the_cost_says(rig: &Rig) -> Result<()> {
    let probe = Probe::new(rig)?;
    counted(&probe, Fft::complex::<f32>(&[512]), 512, 512, true)?;
    counted(&probe, Fft::complex::<f32>(&[512, 8]).axes(&[0]), 4096, 4096, true)?;
    counted(&probe, Fft::complex::<f32>(&[1024]), 1024, 1024, true)?;
    counted(&probe, Fft::complex::<f32>(&[251]), 251, 251, false)?;
    counted(&probe, Fft::complex::<f32>(&[375]), 375, 375, false)
}

/// Type 3 at an even length has the one load that could repeat: two of its points share their reals.
fn each_real_moves_once(rig: &Rig) -> Result<()> {
    let probe = Probe::new(rig)?;
    let mut lines = vec![(Kind::Dst3, 256)];
    if rig.depth == Depth::Full {
        lines.extend([(Kind::Dct2, 256), (Kind::Dct4, 256)]);
        lines.extend([(Kind::Dst2, 375), (Kind::Dct3, 375), (Kind::Dst4, 375), (Kind::Dct1, 257)]);
    }
    for (kind, len) in lines {
        let builder = Fft::real_to_real::<f32>(&[len], kind);
        let cost = builder.build(rig.device())?.plan().cost(1);
        ensure!(
            (cost.dispatches, cost.data_bytes) == (1, 8 * len),
            "{kind:?} of {len} has {cost:?}"
        );
        counted(&probe, builder, len as usize, len as usize, false)?;
    }
    Ok(())
}

/// 2^20 reals and their results are 8.4 MB.
fn blocks_move_little(rig: &Rig) -> Result<()> {
    const LEN: u64 = 1 << 20;
    let probe = Probe::new(rig)?;
    let (gpu, one) = (&probe.rig.gpu, Len::Host(1));
    let (filter, _tables) =
        gpu.initialize(&Convolution::real::<f32>(&[LEN], &[53]).build(gpu.device())?)?;
    let (spectrum, scratch) = (gpu.scratch(filter.spectrum())?, gpu.scratch(filter.scratch())?);
    let (kernel, input, output) =
        (gpu.upload(&random(53))?, gpu.upload(&random(LEN))?, gpu.buffer(LEN + 52)?);
    gpu.run(|rec| filter.record_spectrum(rec, kernel.slice(), spectrum.slice(), scratch.slice()))?;
    probe.take()?;
    gpu.run(|rec| {
        filter.record(rec, input.slice(), spectrum.slice(), output.slice(), one, scratch.slice())
    })?;
    let moved =
        probe::bytes(&probe.take()?, |traffic| ["source", "target"].contains(&traffic.binding));
    let cost = filter.cost(1);
    ensure!(
        cost.dispatches == 1 && (cost.data_bytes..=9_000_000).contains(&moved),
        "{moved} bytes moved with\n{}",
        filter.plan()
    );
    Ok(())
}

/// An idle invocation, like a masked load, reads again what another has fetched. So the cost is
/// `exact` only for full tiles of a power of two, and otherwise a little under what is counted.
fn counted<I: Pod, O: Pod>(
    probe: &Probe,
    builder: FftBuilder<I, O>,
    input_len: usize,
    output_len: usize,
    exact: bool,
) -> Result<()> {
    const BATCH: usize = 256;
    let rig = &probe.rig;
    let (fft, _tables) = initialize(rig, &builder.max_batch(BATCH as u64).build(rig.device())?)?;
    let input = rig.guarded(&vec![I::zeroed(); BATCH * input_len], 0)?;
    let output = rig.guarded(&vec![O::zeroed(); BATCH * output_len], 0)?;
    let (scratch, batch) = (rig.scratch(fft.scratch())?, Len::Host(BATCH as u64));
    probe.take()?;
    rig.run(|rec| fft.record(rec, input.slice, output.slice, batch, scratch.slice))?;
    let (traffic, cost) = (probe.take()?, fft.cost(BATCH as u64));
    for (bindings, stated) in [
        (["source", "target", "far"], cost.data_bytes),
        (["tables", "spectrum", "chirps"], cost.status_bytes),
    ] {
        let moved = probe::bytes(&traffic, |traffic| bindings.contains(&traffic.binding));
        let most = if exact { stated } else { stated + stated / 8 };
        ensure!(
            (stated..=most).contains(&moved),
            "{}\n{cost:?}, but {bindings:?} moved {moved} bytes",
            fft.plan()
        );
    }
    Ok(())
}

fn grids_fold_and_batches_outgrow_a_binding(rig: &Rig) -> Result<()> {
    let problem = Problem::new(Forward, &[360]).batch(100);
    problem.check::<f32>(&rig.limited(|limits| limits.max_workgroups = 5)?)?;

    let small = rig.with_bindings_of(100_000)?;
    expect_error(
        problem.describe(Fft::complex::<f32>(&[360])).build(small.device()),
        "for one binding",
    )?;
    let input: Vec<[f32; 2]> = bytemuck::pod_collect_to_vec(&random(2 * 36_000));
    let run = |rig: &Rig| rig.gpu.transform(Fft::complex(&[360]), &input);
    same("the batch in parts", &run(&small)?, &run(rig)?)
}

/// The data fits a binding, but its padded form takes two. That changes no bit of the result.
fn bluestein_outgrows_a_binding(rig: &Rig) -> Result<()> {
    let whole = with_short_passes(rig)?;
    let holding = |points: u64| whole.with_bindings_of(8 * points);
    let (small, probe) = (holding(2048)?, Probe::new(&holding(31 * 256 + 256)?)?);
    counted(&probe, Fft::complex::<f32>(&[31]), 31, 31, false)?;

    let mut problems = vec![
        Problem::new(Forward, &[761]).batch(2).aligned().in_place(),
        Problem::new(RealToComplex, &[67]).batch(28).input(&[28], 1),
    ];
    if rig.depth == Depth::Full {
        problems.extend([
            Problem::new(Forward, &[37, 41]),
            Problem::new(Forward, &[5, 19, 6]).batch(3),
        ]);
        // The twiddles between passes of 16 points are as long as the padded array.
        let longer = small.tuned(ProfileEntry::new("fft.f32").set("longest_line", 64))?;
        let alone =
            [Problem::new(Forward, &[2039]).aligned(), Problem::new(ComplexToReal, &[1201])];
        check_all(&alone, |problem| problem.check::<f32>(&longer))?;
    }
    check_all(&problems, |problem| problem.check::<f32>(&small))?;

    let plan = Fft::complex::<f32>(&[761]).max_batch(2).build(small.device())?.plan().to_string();
    ensure!(plan.contains("second half"), "the case does not reach a seam:\n{plan}");
    let input: Vec<[f32; 2]> = bytemuck::pod_collect_to_vec(&random(4 * 761));
    let run = |input| small.gpu.transform(Fft::complex(&[761]), input);
    same("a batch of two", &run(&input)?, &[run(&input[..761])?, run(&input[761..])?].concat())
}

fn bad_slices_are_refused(rig: &Rig) -> Result<()> {
    let describe = || Fft::complex::<f32>(&[360]).max_batch(2);
    let built = describe().build(rig.device())?;
    let (fft, tables) = initialize(rig, &built)?;
    let (in_place, _tables) = initialize(rig, &describe().in_place().build(rig.device())?)?;
    let (data, scratch) = (rig.guarded(&[[0.0; 2]; 1440], 0)?, rig.scratch(fft.scratch())?);
    let (a, b, two) = (data.slice.slice(..720)?, data.slice.slice(720..)?, Len::Host(2));
    let record = |input, output, batch, scratch| {
        rig.run(|rec| fft.record(rec, input, output, batch, scratch))
    };

    expect_error(record(a, b, Len::Host(3), scratch.slice), "raise max_batch")?;
    expect_error(record(a.slice(1..)?, b, two, scratch.slice), "holds 719 elements")?;
    expect_error(record(a, data.slice.slice(719..)?, two, scratch.slice), "overlap")?;
    expect_error(record(a, b, Len::Device(b.cast()), scratch.slice), "overlap")?;
    expect_error(record(a, b, two, tables.slice), "overlap")?;
    expect_error(record(a, b, two, scratch.slice.slice(..8)?), "scratch holds 8 bytes")?;
    expect_error(
        record(a.bytes().slice(4..)?.cast(), b, Len::Host(1), scratch.slice),
        "not a multiple",
    )?;
    expect_error(rig.run(|rec| fft.record_in_place(rec, a, two, scratch.slice)), "out of place")?;
    expect_error(rig.run(|rec| in_place.record(rec, a, b, two, scratch.slice)), "built in place")?;
    expect_error(
        rig.run(|rec| built.initialize(rec, tables.slice.slice(..8)?).map(drop)),
        "size it with tables()",
    )?;
    record(a.slice(..0)?, b.slice(..0)?, Len::Host(0), scratch.slice)?;

    let count = rig.guarded(&[2], 0)?;
    let on_device = Len::Device(count.slice);
    let (single, _tables) = initialize(rig, &Fft::complex::<f32>(&[360]).build(rig.device())?)?;
    let unsized_batch = rig.run(|rec| single.record(rec, a, b, on_device, scratch.slice));
    expect_error(unsized_batch, "with max_batch")?;

    let gpu = &rig.gpu;
    ensure!(gpu.transform(describe(), &[])?.is_empty(), "an empty batch has results");
    expect_error(gpu.fft::<f32>(&[]), "length 0")?;
    expect_error(gpu.transform(describe(), &[[0.0; 2]; 361]), "whole number")?;
    expect_error(gpu.transform(describe().output(Layout::new(&[2], 720)), &[]), "without gaps")?;
    expect_error(
        gpu.convolve(Convolution::real(&[2], &[3]), &[0.0f32; 2], &[0.0; 2]),
        "kernel holds 2",
    )?;
    expect_error(
        Convolution::real::<f32>(&[2, 2], &[3]).build(rig.device()),
        "same number of axes",
    )?;
    let tuned = rig.tuned(vkprim::ProfileEntry::new("fft.f32").set("max_radix", 64))?;
    expect_error(describe().build(tuned.device()), "max_radix must be in")
}
