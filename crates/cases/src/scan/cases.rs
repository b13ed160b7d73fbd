//! Cases for scans with the built-in operators.

use anyhow::{Context, Result, ensure};
use vkprim::testing::Faults;
use vkprim::{Features, Len, ProfileEntry, Scan};
use vkprim_suite::probe::Probe;
use vkprim_suite::scan::Op;
use vkprim_suite::scan::numbers::{AnyLen, Twin, lengths, random_bits, summable};
use vkprim_suite::{Case, Depth, Rig, expect_error, same};

use super::{check_cost, check_cost_with_look_back};

/// The words in a tile of [`small`].
pub(super) const TILE: usize = 128 * 2 * 4;

pub fn cases() -> Vec<Case> {
    use Depth::{Brief, Full, Normal};
    let case = Case::in_group("scan");
    vec![
        case("u32_sums_match_the_cpu", Brief, |rig| every_length::<u32>(rig, Op::Sum, true)),
        case("i64_maxima_match_the_cpu", Brief, |rig| every_length::<i64>(rig, Op::Max, false)),
        case("other_types_match_the_cpu", Normal, other_types_match_the_cpu),
        case("every_type_and_operator_matches_the_cpu", Full, every_type_and_operator),
        case("withheld_tiles_are_recomputed", Brief, withheld_tiles_are_recomputed),
        case("one_recording_serves_every_device_length", Brief, one_recording_serves_every_length),
        case("float_sums_give_the_same_bits_every_time", Normal, float_sums_repeat),
        case("grids_fold_past_the_limit", Brief, grids_fold_past_the_limit),
        case("the_default_tuning_scans_a_long_input", Normal, a_long_input),
        case("the_cost_is_what_the_kernels_move", Normal, the_cost_is_what_the_kernels_move),
        case("bad_arguments_are_refused", Normal, bad_arguments_are_refused),
    ]
}

pub(super) fn entry() -> ProfileEntry {
    ProfileEntry::new("scan").set("workgroup", 128).set("rows", 2)
}

fn small(rig: &Rig) -> Result<Rig> {
    rig.tuned(entry())
}

/// Scans `input` out of place and in place, in slices with room for `spare` more elements.
fn run<T: Twin>(
    rig: &Rig,
    scan: &Scan<T>,
    input: &[T],
    offset: usize,
    on_device: bool,
) -> Result<[Vec<T>; 2]> {
    let spare = random_bits::<T>(if on_device { TILE + 1 } else { 0 }, 9);
    let (whole, len) = ([input, &spare].concat(), AnyLen::new(rig, input.len(), on_device)?);
    let (data, output) = (rig.guarded(&whole, offset)?, rig.guarded(&whole, offset / 2)?);
    let scratch = rig.scratch(scan.scratch())?;
    rig.run(|rec| {
        scan.record(rec, data.slice, output.slice, len.len, scratch.slice)?;
        rec.compute_barrier();
        scan.record_in_place(rec, data.slice, len.len, scratch.slice)
    })?;
    scratch.read()?;
    let mut results = [output.read()?, data.read()?];
    for result in &mut results {
        same("past the length", &result.split_off(input.len()), &spare)?;
    }
    Ok(results)
}

fn check<T: Twin>(rig: &Rig, op: Op, exclusive: bool, lengths: &[usize]) -> Result<()> {
    let max_len = lengths.iter().max().map_or(0, |&len| len + TILE) as u64;
    let built = op.builder::<T>(exclusive).max_len(max_len).build(rig.device());
    let adds_f64 = T::FLOAT && size_of::<T>() == 8 && op == Op::Sum;
    if adds_f64 && !rig.device().features().contains(Features::FLOAT64) {
        return expect_error(built, "shaderFloat64");
    }
    let scan = built?;
    for (index, &len) in lengths.iter().enumerate() {
        let input = if op == Op::Sum { summable(len, 1) } else { drifting(len, op) };
        let expected = op.twin(&input, exclusive);
        for (offset, on_device) in [(0, index % 2 == 0), (index + 1, index % 2 == 1)] {
            let name = std::any::type_name::<T>();
            let what = || format!("{op:?} of {len} {name} at {offset}, device length: {on_device}");
            let [apart, in_place] =
                run(rig, &scan, &input, offset, on_device).with_context(what)?;
            same("out of place", &apart, &expected).with_context(what)?;
            same("in place", &in_place, &expected).with_context(what)?;
        }
    }
    Ok(())
}

/// Random bits in which new extremes keep turning up.
fn drifting<T: Twin>(len: usize, op: Op) -> Vec<T> {
    let mut input = random_bits::<T>(len, 2);
    input.sort_by(|a, b| if op == Op::Max { a.order(*b) } else { b.order(*a) });
    let mut rng = fastrand::Rng::with_seed(3);
    input.chunks_mut(37).for_each(|chunk| rng.shuffle(chunk));
    input
}

fn every_length<T: Twin>(rig: &Rig, op: Op, exclusive: bool) -> Result<()> {
    // Past 64 tiles, the spine's totals reach a second run of its workgroup scan.
    let many = if rig.depth == Depth::Brief { 5 } else { 130 };
    check::<T>(&small(rig)?, op, exclusive, &lengths(TILE * 4 / size_of::<T>(), many))
}

fn other_types_match_the_cpu(rig: &Rig) -> Result<()> {
    every_length::<i32>(rig, Op::Min, true)?;
    every_length::<u64>(rig, Op::Sum, false)?;
    every_length::<f32>(rig, Op::Max, false)?;
    every_length::<f64>(rig, Op::Sum, true)
}

fn every_type_and_operator(rig: &Rig) -> Result<()> {
    let lengths = [3, 70_001];
    for (op, exclusive) in [(Op::Sum, false), (Op::Min, false), (Op::Max, true)] {
        check::<u32>(rig, op, exclusive, &lengths)?;
        check::<i32>(rig, op, !exclusive, &lengths)?;
        check::<f32>(rig, op, exclusive, &lengths)?;
        check::<u64>(rig, op, !exclusive, &lengths)?;
        check::<i64>(rig, op, exclusive, &lengths)?;
        check::<f64>(rig, op, !exclusive, &lengths)?;
    }
    Ok(())
}

fn withheld_tiles_are_recomputed(rig: &Rig) -> Result<()> {
    let withholding = |withhold_every, window| {
        // By the names that the first release had for `poll` and `spin`.
        let rig = rig.tuned(entry().set("window", window).set("spins", 4))?;
        anyhow::Ok(rig.faulty(Faults { withhold_every, ..Faults::default() }))
    };
    check::<u32>(&withholding(3, 32)?, Op::Sum, true, &[11 * TILE + 5])?;
    if rig.depth > Depth::Brief {
        check::<u64>(&withholding(1, 1)?, Op::Sum, false, &[5 * TILE + 5])?;
        check::<u32>(&withholding(50, 128)?, Op::Sum, true, &[300 * TILE])?;
    }
    Ok(())
}

fn one_recording_serves_every_length(rig: &Rig) -> Result<()> {
    let (rig, capacity) = (&small(rig)?, 3 * TILE + 1);
    let scan = Scan::sum::<u32>().exclusive().max_len(capacity as u64).build(rig.device())?;
    let (input, dirt) = (random_bits::<u32>(capacity + 9, 4), vec![7; capacity + 9]);
    let (source, target) = (rig.guarded(&input, 1)?, rig.guarded(&dirt, 0)?);
    let (len, scratch) = (AnyLen::new(rig, 0, true)?, rig.scratch(scan.scratch())?);
    let mut commands =
        rig.record(|rec| scan.record(rec, source.slice, target.slice, len.len, scratch.slice))?;
    for given in [capacity, 0, 1, u32::MAX as usize, TILE + 1] {
        rig.gpu.write(len.word.slice, &[given as u32])?;
        rig.gpu.write(target.slice, &dirt)?;
        commands.submit()?;
        let mut expected = Op::Sum.twin(&input[..given.min(capacity)], true);
        expected.resize(dirt.len(), 7);
        same("output", &target.read()?, &expected)?;
    }
    Ok(())
}

fn float_sums_repeat(rig: &Rig) -> Result<()> {
    for len in [250_000, 700] {
        let input = vec![0.1f32; len];
        let build = |max_len| Scan::sum::<f32>().max_len(max_len).build(rig.device());
        let scans = [build(len as u64)?, build(1 << 22)?];
        let [first, _] = run(rig, &scans[0], &input, 0, false)?;
        for (index, &sum) in first.iter().enumerate() {
            let exact = (index + 1) as f64 * f64::from(0.1f32);
            ensure!((f64::from(sum) - exact).abs() < 1e-5 * exact, "sum {index} is {sum}");
        }
        for round in 0..8 {
            for again in run(rig, &scans[round % 2], &input, round, round % 4 > 1)? {
                same("sums", &again, &first)?;
            }
        }
    }
    Ok(())
}

fn grids_fold_past_the_limit(rig: &Rig) -> Result<()> {
    let rig = small(rig)?.limited(|limits| limits.max_workgroups = 2)?;
    check::<u32>(&rig, Op::Sum, true, &[5 * TILE - 1])
}

fn a_long_input(rig: &Rig) -> Result<()> {
    let len = if rig.device().info().software { 1 << 21 } else { 1 << 24 };
    check::<u32>(rig, Op::Sum, true, &[len + 3])
}

fn the_cost_is_what_the_kernels_move(rig: &Rig) -> Result<()> {
    let probe = Probe::patient(rig, entry())?;
    check_costs::<u32>(&probe).and_then(|()| check_costs::<f32>(&probe))
}

fn check_costs<T: Twin>(probe: &Probe) -> Result<()> {
    let rig = &probe.rig;
    let scan = Op::Sum.builder::<T>(false).max_len(1 << 20).build(rig.device())?;
    let scratch = rig.scratch(scan.scratch())?;
    for len in [0, 1, TILE as u64 - 1, 40 * TILE as u64 + 1] {
        let zeros = vec![T::zeroed(); len as usize];
        let (data, output) = (rig.guarded(&zeros, 0)?, rig.guarded(&zeros, 1)?);
        let (cost, in_place, len) = (scan.cost(len), scan.cost_in_place(len), Len::Host(len));
        ensure!(cost.data_bytes == 8 * data.slice.len(), "two words per element, not {cost:?}");
        ensure!(in_place.data_bytes <= 12 * data.slice.len(), "three words, not {in_place:?}");
        check_cost(probe, in_place, &["source", "target"], |rec| {
            scan.record_in_place(rec, data.slice, len, scratch.slice)
        })?;
        check_cost_with_look_back(probe, cost, &["source", "target"], |rec| {
            scan.record(rec, data.slice, output.slice, len, scratch.slice)
        })?;
    }
    Ok(())
}

fn bad_arguments_are_refused(rig: &Rig) -> Result<()> {
    let sum = || Scan::sum::<u32>();
    expect_error(sum().build(rig.device()), "call max_len")?;
    expect_error(sum().max_len(u64::MAX).build(rig.device()), "over the limit")?;
    for (name, value, cause) in [
        ("workgroup", 96, "workgroup must be"),
        ("rows", 0, "rows must be"),
        ("row", 1, "not one of"),
    ] {
        let tuned = rig.tuned(ProfileEntry::new("scan").set(name, value))?;
        expect_error(sum().max_len(9).build(tuned.device()), cause)?;
    }
    let scan = sum().max_len(100).build(rig.device())?;
    let (buffer, scratch) = (rig.gpu.buffer::<u32>(300)?, rig.scratch(scan.scratch())?);
    let (low, high) = (buffer.slice().slice(..150)?, buffer.slice().slice(150..)?);
    let run = |output, len, scratch| rig.run(|rec| scan.record(rec, low, output, len, scratch));
    expect_error(run(high, Len::Host(101), scratch.slice), "raise max_len")?;
    expect_error(run(high.slice(..9)?, Len::Host(10), scratch.slice), "output holds 9")?;
    expect_error(run(low.slice(5..)?, Len::Host(10), scratch.slice), "overlap")?;
    expect_error(run(high, Len::Device(high), scratch.slice), "overlap")?;
    expect_error(run(high, Len::Host(10), scratch.slice.slice(..8)?), "scratch holds 8")
}
