//! Cases for runs and unique.

use anyhow::{Context, Result};
use vkprim::{F16, Key, Len, ProfileEntry, Reduce, RunSlices, Runs, Scan, Unique};
use vkprim_suite::Depth::{Brief, Normal};
use vkprim_suite::probe::{self, Probe};
use vkprim_suite::runs::{in_runs, twin};
use vkprim_suite::scan::numbers::{AnyLen, lengths};
use vkprim_suite::sort::keys::Pattern;
use vkprim_suite::sort::twin::{Order, TwinKey, gather};
use vkprim_suite::{Case, Output, Rig, expect_error, same};

use super::{TILE, small_entry};

pub fn cases() -> Vec<Case> {
    let case = Case::in_group("runs");
    vec![
        case("of_any_length_cross_tiles_that_are_withheld", Brief, |rig| {
            let rig =
                rig.withholding(small_entry(), 3)?.limited(|limits| limits.max_workgroups = 4)?;
            check::<u32>(
                &rig,
                Order::default(),
                &lengths(TILE, if rig.depth == Brief { 7 } else { 40 }),
            )
        }),
        case("of_every_type_and_bit_range", Normal, |rig| {
            check::<f64>(rig, Order::default(), &[20_001])?;
            check::<i64>(rig, Order { bits: Some(31..33), ..Order::default() }, &[20_001])?;
            // These rows are no whole number of 16-byte loads.
            check::<u32>(&rig.tuned(small_entry().set("rows", 5))?, Order::default(), &[2001])?;
            check::<F16>(&rig.tuned(small_entry())?, Order::default(), &[1, 2, 3 * TILE + 1])
        }),
        case("short_slices_take_the_first_runs", Normal, short_slices),
        case("read_each_key_once", Normal, traffic),
        case("unique_counts_and_inverts", Normal, unique),
        case("unique_takes_all_keys_that_a_binding_holds", Normal, at_the_limit),
        case("slices_take_the_builders_options", Normal, options),
        case("bad_arguments_are_refused", Normal, bad_arguments),
    ]
}

/// All that runs can write.
struct Outputs<K> {
    count: Output<u32>,
    offsets: Output<u32>,
    keys: Output<K>,
    counts: Output<u32>,
    numbers: Output<u32>,
}

impl<K: Key + TwinKey> Outputs<K> {
    fn new(rig: &Rig, runs: usize, len: usize) -> Result<Self> {
        Ok(Self {
            count: rig.output(2, 1)?,
            offsets: rig.output(runs + 1, 2)?,
            keys: rig.output(runs, 1)?,
            counts: rig.output(runs, 3)?,
            numbers: rig.output(len, len % 2)?,
        })
    }

    fn slices(&self) -> RunSlices<K> {
        let slices =
            RunSlices::new(self.count.slice).offsets(self.offsets.slice).keys(self.keys.slice);
        slices.counts(self.counts.slice).numbers(self.numbers.slice).also_wanted()
    }

    /// `places` says where each of `keys` was in the input.
    fn verify(&self, keys: &[K], order: &Order, places: impl Fn(usize) -> usize) -> Result<()> {
        let offsets = twin(keys, order);
        let (all, counts) =
            (offsets.len() - 1, Vec::from_iter(offsets.windows(2).map(|ends| ends[1] - ends[0])));
        let (kept, mut numbers) = (all.min(self.keys.slice.len() as usize), vec![0; keys.len()]);
        for (number, ends) in offsets.windows(2).enumerate() {
            (ends[0]..ends[1]).for_each(|at| numbers[places(at as usize)] = number as u32);
        }
        self.count.holds("the count", &[kept as u32, all as u32])?;
        self.offsets.holds("the offsets", &offsets[..=kept])?;
        self.keys.holds("the keys", &gather(keys, &offsets[..kept]))?;
        self.counts.holds("the counts", &counts[..kept])?;
        self.numbers.holds("the numbers", &numbers)
    }
}

fn check<K: Key + TwinKey>(rig: &Rig, order: Order, lengths: &[usize]) -> Result<()> {
    let most = lengths.iter().max().map_or(0, |len| len + 9);
    let runs = Runs::keys::<K>()
        .bits(order.bits.clone().unwrap_or(0..K::BITS))
        .max_len(most as u64)
        .build(rig.device())?;
    let (outputs, scratch) = (Outputs::new(rig, most, most)?, rig.scratch(runs.scratch())?);
    for (index, &len) in lengths.iter().enumerate() {
        let distinct = Vec::from_iter((0..most as u64).map(K::from_low_bits));
        let inputs =
            [distinct, in_runs(most, 4), in_runs(most, 3 * TILE), Pattern::AllEqual.keys(most)];
        for (kind, keys) in inputs.iter().enumerate() {
            let (source, given) =
                (rig.guarded(keys, index)?, AnyLen::new(rig, len, (index + kind) % 2 == 0)?);
            rig.run(|rec| {
                runs.record(rec, source.slice, outputs.slices(), given.len, scratch.slice)
            })?;
            outputs
                .verify(&keys[..len], &order, |at| at)
                .with_context(|| format!("{len} keys of kind {kind}"))?;
        }
    }
    scratch.read().map(drop)
}

fn short_slices(rig: &Rig) -> Result<()> {
    let (rig, keys) = (&rig.tuned(small_entry())?, in_runs::<u32>(3000, 9));
    let runs = Runs::keys::<u32>().max_len(1 << 20).build(rig.device())?;
    let (source, scratch) = (rig.guarded(&keys, 0)?, rig.scratch(runs.scratch_for(3000))?);
    let all = twin(&keys, &Order::default()).len() - 1;
    for room in [0, 1, 300, all - 1, all] {
        let outputs = Outputs::new(rig, room, 3000)?;
        rig.run(|rec| {
            runs.record(rec, source.slice, outputs.slices(), Len::Host(3000), scratch.slice)
        })?;
        outputs
            .verify(&keys, &Order::default(), |at| at)
            .with_context(|| format!("room for {room}"))?;
    }
    let nothing = rig.gpu.runs::<u32>(&[])?;
    same("the offsets of nothing", &nothing.offsets, &[0])
}

fn traffic(rig: &Rig) -> Result<()> {
    const LEN: usize = 1 << 17;
    let probe = Probe::patient(rig, ProfileEntry::new("runs"))?;
    let (rig, keys) = (&probe.rig, in_runs::<u32>(LEN, 100));
    let runs = Runs::keys::<u32>().max_len(LEN as u64).build(rig.device())?;
    let (source, scratch) = (rig.guarded(&keys, 0)?, rig.scratch(runs.scratch())?);
    let (count, offsets) = (rig.output(1, 0)?, rig.output(LEN + 1, 0)?);
    let (to, expected) =
        (RunSlices::new(count.slice).offsets(offsets.slice), twin(&keys, &Order::default()));
    let cost = runs.cost(LEN as u64);
    same("data bytes", &[cost.data_bytes], &[4 * LEN as u64 + 4])?;
    probe::retrying(|| {
        rig.run(|rec| runs.record(rec, source.slice, to, Len::Host(LEN as u64), scratch.slice))?;
        let (written, others): (Vec<_>, Vec<_>) =
            probe.take()?.into_iter().partition(|t| t.binding == "offsets");
        same(
            "the offsets' bytes",
            &[probe::bytes(&written, |_| true)],
            &[4 * expected.len() as u64],
        )?;
        probe::check_words("finding runs", &others, LEN, 1.06)
    })?;
    offsets.holds("the offsets", &expected)
}

fn unique(rig: &Rig) -> Result<()> {
    const MOST: usize = 5001;
    let unique = Unique::keys::<f32>().inverse().max_len(MOST as u64).build(rig.device())?;
    let (outputs, scratch, order) =
        (Outputs::new(rig, MOST, MOST)?, rig.scratch(unique.scratch())?, Order::default());
    for (len, on_device) in [(0, false), (0, true), (1, false), (3000, true), (MOST, false)] {
        for keys in [Pattern::Random.keys::<f32>(MOST), Pattern::FewDistinct.keys(MOST)] {
            let (source, given) = (rig.guarded(&keys, 1)?, AnyLen::new(rig, len, on_device)?);
            rig.run(|rec| {
                unique.record(rec, source.slice, outputs.slices(), given.len, scratch.slice)
            })?;
            let places = order.grade(&keys[..len]);
            outputs.verify(&gather(&keys, &places), &order, |at| places[at] as usize)?;
            same("the input", &source.read()?, &keys)?;
        }
    }
    let plain = Unique::keys::<f32>().max_len(4).build(rig.device())?;
    let (source, scratch) =
        (rig.guarded(&[2.0, -1.0, 2.0, 0.5], 0)?, rig.scratch(plain.scratch())?);
    let run = |to| rig.run(|rec| plain.record(rec, source.slice, to, Len::Host(4), scratch.slice));
    expect_error(run(outputs.slices()), "build it with inverse")?;
    run(RunSlices::new(outputs.count.slice).keys(outputs.keys.slice))?;
    outputs.keys.holds("the keys", &[-1.0, 0.5, 2.0])
}

fn options(rig: &Rig) -> Result<()> {
    let (gpu, keys, ones) = (&rig.gpu, [0.0, -0.0, f32::NAN, -f32::NAN, 1.0], [1u32; 5]);
    same("runs", &gpu.runs_with(Runs::keys().numpy_order(), &keys)?.counts, &[2, 2, 1])?;
    let (sum, scan) = (Reduce::sum().by_key().numpy_order(), Scan::sum().by_key().numpy_order());
    same("sums", &gpu.reduce_by_key_with(sum, &keys, &ones)?.1, &[2, 2, 1])?;
    same("scans", &gpu.scan_by_key_with(scan, &keys, &ones)?, &[1, 2, 1, 2, 1])
}

fn at_the_limit(rig: &Rig) -> Result<()> {
    const LEN: u32 = 1 << 16;
    let rig = rig.with_bindings_of(4 * u64::from(LEN))?;
    let found = rig.gpu.unique(&Vec::from_iter((0..LEN).rev().map(|key| key as f32)))?;
    same("the offsets", &found.offsets, &Vec::from_iter(0..=LEN))
}

fn bad_arguments(rig: &Rig) -> Result<()> {
    expect_error(Runs::keys::<u32>().build(rig.device()), "call max_len")?;
    expect_error(Runs::keys::<F16>().bits(0..17).max_len(9).build(rig.device()), "key's 0..16")?;
    let runs = Runs::keys::<u32>().max_len(10).build(rig.device())?;
    let (keys, other, count) = (rig.output(10, 0)?, rig.output(10, 0)?, rig.output(1, 0)?);
    let (to, scratch) = (RunSlices::new(count.slice), rig.scratch(runs.scratch())?);
    let run = |to| rig.run(|rec| runs.record(rec, keys.slice, to, Len::Host(10), scratch.slice));
    expect_error(run(to.offsets(other.slice)), "offsets has room for 9")?;
    expect_error(run(to.offsets(other.slice.slice(..0)?)), "closing offset")?;
    expect_error(run(to.numbers(other.slice.slice(1..)?)), "numbers holds 9")?;
    expect_error(run(to.also_wanted()), "writes two")?;
    expect_error(run(to.counts(other.slice).numbers(other.slice)), "overlap")
}
