//! A row's or segment's result is its own: the bits of its float sums do not depend on its place,
//! its neighbours, their number, or the capacity.

use anyhow::{Context, Result, ensure};
use bytemuck::Pod;
use fastrand::Rng;
use vkprim::{
    Extent, F16, Features, Len, ProfileEntry, Reduce, ReduceBuilder, Scan, ScanBuilder, Segments,
};
use vkprim_suite::operators::rounded;
use vkprim_suite::probe::{self, Probe};
use vkprim_suite::scan::numbers::{AnyLen, Twin, random_bits};
use vkprim_suite::{Case, Depth, Guarded, Rig, same};

use crate::scan::check_cost;

const LONGEST: usize = 100_000;
/// The elements of an `f32` tile in [`small_tiles`].
const TILE: usize = 1024;

pub fn cases() -> Vec<Case> {
    use Depth::{Brief, Full, Normal};
    let case = Case::in_group("batch");
    vec![
        case("sums_keep_their_bits_anywhere", Brief, |rig| {
            reductions(&small_tiles(rig)?, Reduce::sum::<f32>(), f32::from_f64)
        }),
        case("scans_keep_their_bits_anywhere", Brief, |rig| {
            scans(&small_tiles(rig)?, Scan::sum::<f32>(), f32::from_f64)
        }),
        case("means_of_halves_keep_their_bits_anywhere", Normal, |rig| {
            reductions(rig, Reduce::mean::<f32>().stored_as(), half)
        }),
        case("exclusive_scans_of_halves_keep_their_bits_anywhere", Normal, |rig| {
            scans(rig, Scan::sum::<f32>().exclusive().stored_as(), half)
        }),
        case("doubles_keep_their_bits_anywhere", Normal, doubles),
        case("vectors_keep_their_bits_anywhere", Full, |rig| {
            let vector = |x| [x as f32, -2.0 * x as f32, (x * x) as f32];
            reductions(&small_tiles(rig)?, Reduce::mean::<[f32; 3]>(), vector)
        }),
        case("a_custom_operator_keeps_its_bits_anywhere", Normal, custom),
        case("runs_of_keys_keep_their_bits_anywhere", Normal, runs_of_keys),
        case("equal_rows_have_equal_results", Normal, equal_rows),
        case("a_float_scan_moves_at_most_three_words_an_element", Normal, traffic),
    ]
}

fn small_tiles(rig: &Rig) -> Result<Rig> {
    let small = |class| ProfileEntry::new(class).set("workgroup", 128).set("rows", 2);
    rig.tuned(small("scan"))?.tuned(small("reduce"))
}

fn half(number: f64) -> F16 {
    F16::from_f32(number as f32)
}

/// Of both signs and many sizes, so that nearly every other grouping rounds another way.
fn numbers<T>(rng: &mut Rng, len: usize, convert: fn(f64) -> T) -> Vec<T> {
    let mut number = |_| (rng.f64() - 0.4) * f64::from(rng.i32(-8..8)).exp2();
    (0..len).map(&mut number).map(convert).collect()
}

/// Lengths round the edges of leaves and tiles, and seeded ones of every order of magnitude.
fn segment_pool<T>(rng: &mut Rng, convert: fn(f64) -> T) -> Vec<Vec<T>> {
    let mut lens = vec![0, 1, 1, 2, 3, 4, 5, 7, 8, 9, TILE - 1, TILE, TILE + 1, 2 * TILE, LONGEST];
    lens.extend((1..=15).map(|bits| rng.usize(1 << (bits - 1)..1 << bits)));
    lens.into_iter().map(|len| numbers(rng, len, convert)).collect()
}

/// Some of a pool's parts, one after another.
struct Batch<T> {
    /// Their places in the pool.
    picks: Vec<usize>,
    input: Vec<T>,
    offsets: Vec<u32>,
}

impl<T: Pod> Batch<T> {
    /// Each of the parts is left out, taken, or taken again, and then all are shuffled. Short ones
    /// come more often, so that they fill whole tiles. They start after `gap` other elements.
    fn new(rng: &mut Rng, pool: &[Vec<T>], gap: usize) -> Self {
        let mut picks = vec![pool.len() - 1];
        for (index, part) in pool.iter().enumerate() {
            let most = (TILE / part.len().max(4)).max(2);
            picks.extend(std::iter::repeat_n(index, rng.usize(0..=most)));
        }
        rng.shuffle(&mut picks);
        let (mut input, mut offsets) = (random_bits(gap, 1), vec![gap as u32]);
        for &pick in &picks {
            input.extend(&pool[pick]);
            offsets.push(input.len() as u32);
        }
        Self { picks, input, offsets }
    }

    /// What each of them gives on its own, one after another.
    fn expected<R: Copy>(&self, alone: &[Vec<R>]) -> Vec<R> {
        self.picks.iter().flat_map(|&pick| alone[pick].iter().copied()).collect()
    }
}

/// One run of an operation on a batch.
struct Trial<T> {
    /// `None` for segments.
    row_len: Option<u64>,
    max_len: u64,
    count: u64,
    input: Guarded<T>,
    extent: Extent,
    /// The elements before the first part.
    gap: usize,
}

/// Fails unless `in_batch` gives each part of seeded batches the results that it has `alone`.
fn check_batches<T: Pod, R: Pod + std::fmt::Debug>(
    rig: &Rig,
    convert: fn(f64) -> T,
    alone: impl Fn(&[T]) -> Result<Vec<R>>,
    in_batch: impl Fn(&Trial<T>) -> Result<Vec<R>>,
) -> Result<()> {
    let mut rng = Rng::with_seed(22);
    let mut pools = vec![(None, segment_pool(&mut rng, convert), 3)];
    for row_len in [1, 6, 333, TILE + 1, 5 * TILE - 2, LONGEST] {
        let rows = if row_len == LONGEST { 2 } else { 5 };
        let pool = (0..rows).map(|_| numbers(&mut rng, row_len, convert)).collect();
        pools.push((Some(row_len as u64), pool, 1));
    }
    for (row_len, pool, rounds) in pools {
        let alone = pool.iter().map(|part| alone(part)).collect::<Result<Vec<_>>>()?;
        for round in 0..rounds {
            let gap = if row_len.is_none() { [0, 3, 2 * TILE + 1][round] } else { 0 };
            let batch = Batch::new(&mut rng, &pool, gap);
            let (len, count) = (batch.input.len(), batch.picks.len());
            let offsets = rig.guarded(&batch.offsets, 1)?;
            let given = AnyLen::new(rig, if row_len.is_some() { len } else { count }, rng.bool())?;
            let trial = Trial {
                row_len,
                max_len: (len as u64) << rng.u32(0..3),
                count: count as u64,
                input: rig.guarded(&batch.input, rng.usize(0..4))?,
                extent: match row_len {
                    Some(_) => given.len.into(),
                    None => Segments::new(offsets.slice).count(given.len).into(),
                },
                gap,
            };
            same("the results", &in_batch(&trial)?, &batch.expected(&alone))
                .with_context(|| format!("{count} parts, row_len {row_len:?}, round {round}"))?;
        }
    }
    Ok(())
}

fn reductions<T: Pod, R: Pod + std::fmt::Debug>(
    rig: &Rig,
    reduce: ReduceBuilder<T, R>,
    convert: fn(f64) -> T,
) -> Result<()> {
    let as_whole_input = |part: &[T]| Ok(vec![rig.gpu.reduce(reduce.clone(), part)?]);
    check_batches(rig, convert, as_whole_input, |trial| {
        let reduce = match trial.row_len {
            Some(len) => reduce.clone().row_len(len),
            None => reduce.clone().max_segments(trial.count),
        };
        let reduce = reduce.max_len(trial.max_len).build(rig.device())?;
        let output = rig.guarded(&random_bits(trial.count as usize, 1), 1)?;
        let (input, scratch) = (trial.input.slice, rig.scratch(reduce.scratch())?);
        rig.run(|rec| reduce.record(rec, input, output.slice, trial.extent, scratch.slice))?;
        scratch.read()?;
        output.read()
    })
}

fn scan_batch<T: Pod, R: Pod + std::fmt::Debug>(
    rig: &Rig,
    scan: ScanBuilder<T, R>,
    trial: &Trial<T>,
) -> Result<Vec<R>> {
    let scan = match trial.row_len {
        Some(len) => scan.row_len(len),
        None => scan.max_segments(trial.count),
    };
    let (scan, input) = (scan.max_len(trial.max_len).build(rig.device())?, trial.input.slice);
    let before = random_bits::<R>(input.len() as usize, 1);
    let (output, scratch) = (rig.guarded(&before, trial.gap % 2)?, rig.scratch(scan.scratch())?);
    rig.run(|rec| scan.record(rec, input, output.slice, trial.extent, scratch.slice))?;
    scratch.read()?;
    let mut gap = output.read()?;
    let results = gap.split_off(trial.gap);
    same("the elements before the first segment", &gap, &before[..trial.gap])?;
    Ok(results)
}

fn scans<T: Pod, R: Pod + std::fmt::Debug>(
    rig: &Rig,
    scan: ScanBuilder<T, R>,
    convert: fn(f64) -> T,
) -> Result<()> {
    let as_whole_input = |part: &[T]| Ok(rig.gpu.scan(scan.clone(), part)?);
    check_batches(rig, convert, as_whole_input, |trial| scan_batch(rig, scan.clone(), trial))
}

fn doubles(rig: &Rig) -> Result<()> {
    if rig.device().features().contains(Features::FLOAT64) {
        let rig = &small_tiles(rig)?;
        reductions(rig, Reduce::sum::<f64>(), f64::from_f64).context("sums")?;
        scans(rig, Scan::sum::<f64>(), f64::from_f64).context("scans")?;
    }
    Ok(())
}

fn custom(rig: &Rig) -> Result<()> {
    // SAFETY: the operator has no loops, arrays or optional features.
    let (reduce, scan) =
        unsafe { (Reduce::custom(rounded::OPERATOR), Scan::custom(rounded::OPERATOR)) };
    let rig = &small_tiles(rig)?;
    reductions(rig, reduce, f32::from_f64).context("reductions")?;
    // A whole input has another method, so here a part is alone as the only row.
    let as_only_row = |part: &[f32]| {
        let summaries = rig.gpu.scan(scan.clone().row_len(u64::MAX), part)?;
        for ((summary, &last), count) in summaries.iter().zip(part).zip(1..) {
            let is_right = (summary.first, summary.last, summary.count) == (part[0], last, count);
            ensure!(is_right, "the first {count} elements gave {summary:?}");
        }
        Ok(summaries)
    };
    check_batches(rig, f32::from_f64, as_only_row, |trial| scan_batch(rig, scan.clone(), trial))
        .context("scans")
}

fn runs_of_keys(rig: &Rig) -> Result<()> {
    let (gpu, mut rng) = (&small_tiles(rig)?.gpu, Rng::with_seed(23));
    let mut pool = segment_pool(&mut rng, f32::from_f64);
    pool.retain(|part| !part.is_empty());
    let (mut sums, mut scans) = (Vec::new(), Vec::new());
    for part in &pool {
        sums.push(vec![gpu.reduce(Reduce::sum(), part)?]);
        scans.push(gpu.scan(Scan::sum(), part)?);
    }
    let batch = Batch::new(&mut rng, &pool, 0);
    let run_keys = |(key, &pick): (u32, &usize)| vec![key; pool[pick].len()];
    let keys = Vec::from_iter((0..).zip(&batch.picks).flat_map(run_keys));
    let reduced = gpu.reduce_by_key(Reduce::sum(), &keys, &batch.input)?.1;
    same("the sums", &reduced, &batch.expected(&sums))?;
    same("the scans", &gpu.scan_by_key(Scan::sum(), &keys, &batch.input)?, &batch.expected(&scans))
}

fn equal_rows(rig: &Rig) -> Result<()> {
    let (gpu, row) = (&small_tiles(rig)?.gpu, [0.8f32, 0.3, 0.8, 0.2, 0.3, 0.9]);
    let sums = gpu.reduce_rows(Reduce::sum(), &row.repeat(4), 6)?;
    same("the sums", &sums, &[sums[0]; 4])?;
    let row = [16_777_216.0f32, 1.0, 1.0];
    same("the scans", &gpu.scan(Scan::sum().row_len(3), &row.repeat(4))?, &[row[0]; 12])
}

/// In place, where a workgroup that strayed into another's elements would show.
fn traffic(rig: &Rig) -> Result<()> {
    const LEN: usize = 11 * TILE + 3;
    let probe = Probe::new(&small_tiles(rig)?)?;
    let (rig, len) = (&probe.rig, LEN as u64);
    let input = numbers(&mut Rng::with_seed(24), LEN, f32::from_f64);
    let (sum, data) = (Scan::sum::<f32>().max_len(len), rig.guarded(&input, 0)?);
    let words = |bytes: u64| bytes as f64 / 4.0 / len as f64;
    for (row_len, most_words) in [(3, 2.0), (TILE, 2.0), (TILE + 1, 3.0), (5000, 3.0)] {
        let rows = sum.clone().row_len(row_len as u64).build(rig.device())?;
        let (cost, scratch) = (rows.cost_in_place(len), rig.scratch(rows.scratch())?);
        ensure!(words(cost.data_bytes) <= most_words, "rows of {row_len} cost {cost:?}");
        rig.gpu.write(data.slice, &input)?;
        check_cost(&probe, cost, &["source", "target"], |rec| {
            rows.record_in_place(rec, data.slice, Len::Host(len), scratch.slice)
        })?;
        let expected = Vec::from_iter(input.chunks(row_len).flat_map(crate::scan::floats::twin));
        same("the sums in place", &data.read()?, &expected)?;
    }

    let segments = sum.max_segments(99).build(rig.device())?;
    let scratch = rig.scratch(segments.scratch())?;
    let moved_for = |offsets: &[u32]| {
        let offsets = rig.guarded(offsets, 0)?;
        let extent = Segments::new(offsets.slice);
        rig.run(|rec| segments.record_in_place(rec, data.slice, extent, scratch.slice))?;
        let is_data = |traffic: &probe::Traffic| ["source", "target"].contains(&traffic.binding);
        anyhow::Ok(probe::bytes(&probe.take()?, is_data))
    };
    let moved = moved_for(&[0, 5, 3000, 3001, LEN as u32])?;
    ensure!(words(moved) <= 3.0, "segments moved {moved} bytes");
    // The probe fails on an access outside a binding.
    for seed in 0..4 {
        let wild = random_bits::<u32>(100, seed).into_iter().map(|bits| bits % (len as u32 + 99));
        let mut wild = Vec::from_iter(wild);
        (wild[0], wild[99]) = (wild[0] / 8, u32::MAX);
        moved_for(&wild).context("offsets that decrease")?;
    }
    Ok(())
}
