//! Rows and segments, by radix sort and by quicksort.

use anyhow::{Context, Result, ensure};
use vkprim::testing::{self, Faults, Step};
use vkprim::{Algorithm, Extent, Key, Len, ProfileEntry, Segments, Sort};
use vkprim_suite::Depth::{Brief, Full, Normal};
use vkprim_suite::probe::{self, Probe};
use vkprim_suite::sort::keys::Pattern;
use vkprim_suite::sort::operation::{Mode, Options, Shape};
use vkprim_suite::sort::twin::{Order, TwinKey};
use vkprim_suite::{Case, Rig, barriers, expect_error, same};

use super::trial::Trial;

/// Both sides of each length class's end.
const BOUNDARIES: [u32; 17] =
    [0, 1, 2, 7, 8, 9, 32, 33, 128, 129, 0, 288, 289, 832, 833, 2304, 2305];

pub fn cases() -> Vec<Case> {
    let case = Case::in_group("segmented");
    vec![
        case("pairs_at_every_class_boundary", Brief, |rig| {
            boundaries::<f32>(rig, Mode::Pairs32, Order::default())
        }),
        case("grade_at_every_class_boundary", Brief, |rig| {
            boundaries::<i32>(rig, Mode::Grade, down(None))
        }),
        case("a_grade_may_count_from_the_start", Brief, absolute),
        case("elements_outside_survive", Brief, outside),
        case("a_known_longest_segment_saves_dispatches", Brief, known_longest),
        case("the_count_may_be_on_the_device", Brief, device_count),
        case("neighbours_of_400_4100_and_5300", Brief, neighbours),
        case("rows_of_any_length", Brief, rows),
        case("each_barrier_is_needed", Brief, each_barrier),
        case("bad_segments_are_refused", Brief, refusals),
        case("every_type_and_bit_range", Normal, every_type),
        case("stalled_tiles_and_misordered_atomics", Normal, faults),
        case("wild_offsets_stay_in_bounds", Normal, wild_offsets),
        case("cost_of_rows_is_what_the_kernels_count", Normal, counted),
        case("huge_or_tiny_ones_move_at_most_twice_a_plain_sort", Normal, extremes_move_little),
        case("rows_need_no_list", Brief, |rig| rows_need_no_list(rig, 1 << 14)),
        case("a_grade_of_2_to_the_25_rows", Full, |rig| rows_need_no_list(rig, 1 << 25)),
        case("rows_with_segments_are_refused", Brief, rows_with_segments),
        case("few_huge_and_millions_of_tiny", Full, extremes),
    ]
}

fn down(bits: Option<std::ops::Range<u32>>) -> Order {
    Order { descending: true, bits, range: None }
}

/// The offsets of segments of these lengths, from `start` on.
fn offsets(start: u32, lens: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let ends = lens.into_iter().scan(start, |end, len| {
        *end += len;
        Some(*end)
    });
    [start].into_iter().chain(ends).collect()
}

fn trial<K: Key + TwinKey>(
    rig: &Rig,
    mode: Mode,
    options: Options,
    offsets: &[u32],
    len: usize,
) -> Result<Trial<K>> {
    Trial::new(rig, mode, Options { shape: Shape::Segments(offsets.len() - 1), ..options }, len)
}

fn by(algorithm: Algorithm) -> Options {
    Options { algorithm, ..Options::default() }
}

/// With five elements after the last segment.
fn check<K: Key + TwinKey>(
    rig: &Rig,
    mode: Mode,
    options: Options,
    offsets: &[u32],
    patterns: &[Pattern],
) -> Result<()> {
    let len = offsets[offsets.len() - 1] as usize + 5;
    let trial = trial::<K>(rig, mode, options, offsets, len)?;
    patterns.iter().try_for_each(|p| {
        trial.check_segments(&p.keys(len), offsets).with_context(|| format!("{p:?}"))
    })
}

fn boundaries<K: Key + TwinKey>(rig: &Rig, mode: Mode, order: Order) -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(5);
    let lens = BOUNDARIES.into_iter().chain((0..200).map(|_| rng.u32(..40))).chain([9001]);
    check::<K>(rig, mode, order.into(), &offsets(3, lens), &Pattern::ALL)
}

fn outside(rig: &Rig) -> Result<()> {
    for (algorithm, mode) in [Algorithm::Radix, Algorithm::Quicksort]
        .into_iter()
        .flat_map(|a| [(a, Mode::Pairs32), (a, Mode::Grade)])
    {
        check::<u32>(
            rig,
            mode,
            by(algorithm),
            &[10, 14, 14, 15, 300, 2700],
            &[Pattern::Random, Pattern::FewDistinct],
        )?;
        // Offsets past the end count as the end.
        let past = [10, 2600, 3500, u32::MAX];
        trial::<u32>(rig, mode, by(algorithm), &past, 3000)?
            .check_segments(&Pattern::Random.keys(3000), &past)?;
    }
    Ok(())
}

fn known_longest(rig: &Rig) -> Result<()> {
    const LONGEST: usize = 100;
    let (gpu, keys) = (&rig.gpu, Pattern::Random.keys::<u32>(6000));
    let offsets = [2, 9, 40, 140, 241, 5900];
    // A segment whose offsets are further apart ends early.
    let mut expected = keys.clone();
    for ends in offsets.windows(2) {
        expected[ends[0]..ends[1].min(ends[0] + LONGEST)].sort();
    }
    let offsets = gpu.upload(&offsets.map(|offset| offset as u32))?;
    let describe = || Sort::keys::<u32>().max_len(6000).max_segment_len(LONGEST as u64);
    for algorithm in [Algorithm::Radix, Algorithm::Quicksort] {
        let sort = describe().max_segments(5).algorithm(algorithm).build(rig.device())?;
        let (data, scratch) = (rig.guarded(&keys, 1)?, rig.scratch(sort.scratch())?);
        rig.run(|rec| sort.record(rec, data.slice, Segments::new(offsets.slice()), scratch.slice))?;
        same("the keys", &data.read()?, &expected)?;
        ensure!(sort.cost(6000).dispatches <= 6, "{algorithm:?} costs {:?}", sort.cost(6000));
    }
    expect_error(describe().build(rig.device()), "needs max_segments")?;
    expect_error(describe().max_segments(5).max_segment_len(0).build(rig.device()), "at least 1")
}

fn device_count(rig: &Rig) -> Result<()> {
    let offsets = offsets(0, [5, 2500, 0, 100].into_iter().chain([3; 300]));
    let len = offsets[offsets.len() - 1] as usize;
    for algorithm in [Algorithm::Radix, Algorithm::Quicksort] {
        let trial = trial::<u32>(rig, Mode::Pairs32, by(algorithm), &offsets, len)?;
        let loaded = trial.load(&Pattern::Random.keys(len), 0)?;
        let (on_device, count) = (rig.guarded(&offsets, 0)?, rig.guarded(&[0u32], 1)?);
        let segments = Segments::new(on_device.slice).count(Len::Device(count.slice));
        let mut commands = trial.record(&loaded, Extent::Segments(segments))?;
        for segments in [304, 0, 1, 2, 129, u32::MAX] {
            rig.gpu.write(count.slice, &[segments])?;
            commands.submit()?;
            trial.verify_segments(&loaded, &offsets[..=segments.min(304) as usize])?;
        }
    }
    Ok(())
}

fn neighbours(rig: &Rig) -> Result<()> {
    let repeats = if rig.depth == Brief { 2 } else { 12 };
    let lens = (0..repeats).flat_map(|repeat| [397, 4099, 5297].map(|len| len + repeat));
    check::<u32>(
        rig,
        Mode::Pairs32,
        Options::default(),
        &offsets(0, lens),
        &vec![Pattern::Random; repeats as usize],
    )
}

fn rows(rig: &Rig) -> Result<()> {
    for row in [1, 2, 8, 31, 100, 256, 800, 2048, 2500, 9000, 1 << 40] {
        let len = 3 * row.min(3000) + row.min(3000) / 2 + 1;
        let algorithms = [Algorithm::Radix, Algorithm::Quicksort];
        for (algorithm, mode) in algorithms
            .into_iter()
            .take(if row <= 2500 { 2 } else { 1 })
            .zip([Mode::Grade, Mode::Pairs32])
        {
            let trial = Trial::<f32>::new(
                rig,
                mode,
                Options { shape: Shape::Rows(row), ..by(algorithm) },
                len,
            )?;
            let keys = Pattern::Random.keys(len);
            trial.check(&keys, 1)?;
            trial.check_device_lens(&keys, 0, &[0, 1, len / 2, len + 1])?;
        }
    }
    Ok(())
}

fn absolute(rig: &Rig) -> Result<()> {
    let radix = offsets(5, BOUNDARIES.into_iter().chain([9000]));
    let mut all =
        vec![(Algorithm::Radix, None, &radix[..]), (Algorithm::Radix, Some(0..0), &radix)];
    if rig.depth > Brief {
        all.push((Algorithm::Quicksort, None, &[3, 4, 50, 2000]));
    }
    all.into_iter().try_for_each(|(algorithm, bits, offsets)| {
        let options = Options { order: down(bits), absolute: true, ..by(algorithm) };
        check::<i32>(rig, Mode::Grade, options, offsets, &[Pattern::FewDistinct])
    })
}

/// Time cannot be judged on a software driver, so this counts the traffic.
fn extremes_move_little(rig: &Rig) -> Result<()> {
    const LEN: usize = 1 << 15;
    let (probe, keys) = (Probe::new(rig)?, Pattern::Random.keys::<u32>(LEN));
    let plain = Sort::keys::<u32>().values::<u32>().max_len(LEN as u64).build(rig.device())?;
    let plain = plain.cost(LEN as u64);
    for len in [LEN / 2, 1] {
        let offsets = offsets(0, vec![len as u32; LEN / len]);
        let trial = trial::<u32>(&probe.rig, Mode::Pairs32, Options::default(), &offsets, LEN)?;
        trial.check_segments(&keys, &offsets)?;
        // How often a tile polls, and counts a slow one's keys, is up to the scheduler. So the
        // polls are left out, and a sweep's own keys are counted twice as it stores them.
        let traffic = probe.take()?;
        let in_sweep = |t: &probe::Traffic, bindings: &[&str]| {
            t.kernel == "sweep" && bindings.contains(&t.binding)
        };
        let moved = probe::bytes(&traffic, |t| !in_sweep(t, &["status", "source_keys"]))
            + probe::bytes(&traffic, |t| in_sweep(t, &["target_keys"]));
        ensure!(
            moved <= 2 * (plain.data_bytes + plain.status_bytes),
            "segments of {len} move {moved} bytes, and a plain sort {plain:?}"
        );
    }
    Ok(())
}

fn each_barrier(rig: &Rig) -> Result<()> {
    let offsets = rig.guarded(&[0u32, 9], 0)?;
    let trial = Trial::<u32>::new(
        rig,
        Mode::Pairs32,
        Options { shape: Shape::Segments(1), ..Options::default() },
        100,
    )?;
    let loaded = trial.load(&[0; 100], 0)?;
    barriers::check_each_is_needed(testing::trace(
        &trial.record(&loaded, Extent::Segments(Segments::new(offsets.slice)))?,
    ))?;
    let trial = Trial::<u32>::new(
        rig,
        Mode::Pairs32,
        Options { shape: Shape::Rows(5000), ..Options::default() },
        5000,
    )?;
    barriers::check_each_is_needed(testing::trace(
        &trial.record(&trial.load(&[0; 5000], 0)?, Len::Host(5000))?,
    ))
}

fn refusals(rig: &Rig) -> Result<()> {
    let (device, sort) = (rig.device(), || Sort::keys::<u32>().max_len(8));
    expect_error(sort().row_len(0).build(device), "at least one key")?;
    expect_error(sort().max_segments(u64::MAX).build(device), "offsets of")?;
    expect_error(
        sort().row_len(2).algorithm(Algorithm::Enumeration).build(device),
        "no rows or segments",
    )?;
    expect_error(rig.gpu.sorting().segments(&[0, 2, 1]).keys(&[1u32; 3]), "decrease from 2 to 1")?;
    expect_error(rig.gpu.sorting().segments(&[0, 4]).keys(&[1u32; 3]), "past the 3 keys")?;

    let trial = Trial::<u32>::new(
        rig,
        Mode::Pairs32,
        Options { shape: Shape::Segments(2), ..Options::default() },
        8,
    )?;
    let (loaded, offsets) = (trial.load(&[0; 8], 0)?, rig.guarded(&[0u32; 4], 0)?);
    let segments =
        |offsets, count| Extent::Segments(Segments::new(offsets).count(Len::Host(count)));
    expect_error(trial.record(&loaded, segments(offsets.slice, 3)), "raise max_segments")?;
    expect_error(trial.record(&loaded, segments(offsets.slice.slice(..2)?, 2)), "one offset more")?;
    expect_error(trial.record(&loaded, segments(loaded.keys.slice, 2)), "overlap")?;
    expect_error(trial.record(&loaded, Len::Host(8)), "built with max_segments")
}

fn every_type(rig: &Rig) -> Result<()> {
    for bits in [0..0, 5..6, 3..20] {
        boundaries::<f32>(rig, Mode::Pairs32, down(Some(bits.clone())))?;
        boundaries::<u32>(
            rig,
            Mode::Grade,
            Order { descending: false, bits: Some(bits), range: None },
        )?;
    }
    boundaries::<u32>(rig, Mode::Keys, Order::default())?;
    boundaries::<u64>(rig, Mode::Pairs64, Order::default())?;
    boundaries::<f64>(rig, Mode::Pairs64, down(None))?;
    boundaries::<i64>(rig, Mode::Pairs64, down(Some(28..44)))
}

fn faults(rig: &Rig) -> Result<()> {
    let rig = rig.tuned(ProfileEntry::new("segmented").set("ranking", "atomics"))?;
    let rig = rig.faulty(Faults { withhold_every: 2, reverse_atomics: true });
    let offsets = offsets(1, [20_000, 3, 17_000, 2304]);
    check::<u32>(
        &rig,
        Mode::Pairs32,
        Options::default(),
        &offsets,
        &[Pattern::Random, Pattern::FewDistinct],
    )
}

fn wild_offsets(rig: &Rig) -> Result<()> {
    let (probe, len) = (Probe::new(rig)?, 3000);
    let overlapping: Vec<u32> =
        (0..60).flat_map(|i| [i, [len, 2400, 200, 66, u32::MAX][i as usize % 5]]).collect();
    for algorithm in [Algorithm::Radix, Algorithm::Quicksort] {
        let trial =
            trial::<u32>(&probe.rig, Mode::Pairs32, by(algorithm), &overlapping, len as usize)?;
        let keys = Pattern::Random.keys(len as usize);
        let (loaded, offsets) = (trial.load(&keys, 0)?, probe.rig.guarded(&overlapping, 0)?);
        trial.record(&loaded, Extent::Segments(Segments::new(offsets.slice)))?.submit()?;
        loaded.keys.read().and(loaded.values.read()).and(trial.scratch.read())?;
        trial.check_segments(&keys, &[0, 1, 5, 100, 2999, 4000])?;
    }
    probe.take().map(drop)
}

fn counted(rig: &Rig) -> Result<()> {
    // Whole workgroups of whole segments, since invocations without a key read a neighbour's.
    let (probe, len) = (Probe::new(rig)?, 2048);
    for row in [8, 128] {
        let trial = Trial::<u32>::new(
            &probe.rig,
            Mode::Pairs32,
            Options { shape: Shape::Rows(row), ..Options::default() },
            len,
        )?;
        let loaded = trial.load(&Pattern::Random.keys(len), 0)?;
        let mut commands = trial.record(&loaded, Len::Host(len as u64))?;
        commands.submit()?;
        let data = probe::bytes(&probe.take()?, super::costs::is_data);
        let dispatches =
            testing::trace(&commands).iter().filter(|s| matches!(s, Step::Dispatch { .. })).count();
        let cost = (trial.operation.cost)(len as u64);
        same(
            "bytes and dispatches",
            &[data, dispatches as u64],
            &[cost.data_bytes, cost.dispatches.into()],
        )?;
    }
    Ok(())
}

/// A list of these rows would not fit a binding that their keys fill.
fn rows_need_no_list(rig: &Rig, len: usize) -> Result<()> {
    let rig = rig.with_bindings_of(4 * len as u64)?;
    let order = rig.gpu.sorting().row_len(1).grade(&vec![7u32; len])?;
    same("order", &order, &vec![0; len])
}

fn rows_with_segments(rig: &Rig) -> Result<()> {
    let (sort, grade) = (Sort::keys::<u32>().max_len(4), vkprim::Grade::keys::<u32>().max_len(4));
    expect_error(sort.clone().max_segments(1).row_len(2).build(rig.device()), "not both")?;
    expect_error(sort.row_len(2).max_segments(1).build(rig.device()), "not both")?;
    expect_error(grade.row_len(2).max_segments(1).build(rig.device()), "not both")?;
    expect_error(rig.gpu.sorting().segments(&[0, 2]).row_len(2).keys(&[2u32, 1]), "not both")
}

fn extremes(rig: &Rig) -> Result<()> {
    let log2 = if rig.device().info().software { 20 } else { 22 };
    let dispatches = |offsets: &[u32]| {
        let trial = trial::<u32>(rig, Mode::Pairs32, Options::default(), offsets, 2 << log2)?;
        trial.check_segments(&Pattern::Random.keys(2 << log2), offsets)?;
        anyhow::Ok((trial.operation.cost)(2 << log2).dispatches)
    };
    let huge = dispatches(&offsets(0, [1 << log2; 2]))?;
    let tiny = dispatches(&offsets(0, (0..1 << log2).map(|index| index % 4)))?;
    ensure!(huge == tiny, "two segments take {huge} dispatches, and 2^{log2} take {tiny}");
    Ok(())
}
