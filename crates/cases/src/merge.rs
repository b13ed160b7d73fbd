//! Cases for merge.

use anyhow::{Context, Result};
use vkprim::{F16, Len, Merge, MergeBuilder, Pairs, ProfileEntry, testing};
use vkprim_suite::Depth::{Brief, Normal};
use vkprim_suite::operators::layered;
use vkprim_suite::probe::{self, Probe};
use vkprim_suite::scan::numbers::{AnyLen, random_bits};
use vkprim_suite::sort::keys::Pattern;
use vkprim_suite::sort::twin::{Order, TwinKey, gather};
use vkprim_suite::{Case, Rig, barriers, expect_error, same};

/// Of [`small`].
const TILE: usize = 32 * 3;

pub fn cases() -> Vec<Case> {
    let case = Case::in_group("merge");
    vec![
        case("the_first_input_wins_ties", Brief, |rig| {
            let rig = small(rig)?.limited(|limits| limits.max_workgroups = 7)?;
            check::<f32, u32>(&rig, Merge::keys(), Order::default())
        }),
        case("every_type_and_order", Normal, every_type),
        case("also_wanted_takes_what_fits", Normal, cut_to_fit),
        case("each_key_moves_once_and_disorder_stays_in_bounds", Normal, traffic),
        case("unsorted_slices_are_refused", Normal, unsorted_slices),
        case("bad_arguments_are_refused", Normal, bad_arguments),
    ]
}

fn small(rig: &Rig) -> Result<Rig> {
    rig.tuned(ProfileEntry::new("merge").set("workgroup", 32).set("keys", 3))
}

fn sorted<K: TwinKey>(keys: &[K], order: &Order) -> Vec<K> {
    gather(keys, &order.grade(keys))
}

/// A stable sort of one input after the other is their merge.
fn check<K: TwinKey, V: TwinKey>(rig: &Rig, merge: MergeBuilder<K>, order: Order) -> Result<()> {
    const MOST: usize = 9001;
    let merge = merge.values::<V>().max_len(MOST as u64).build(rig.device())?;
    let (keys, values, total) = (rig.output(MOST, 1)?, rig.output(MOST, 2)?, rig.output(1, 1)?);
    let (scratch, merge) = (rig.scratch(merge.scratch())?, merge.total_to(total.slice));
    let lens = [[0, 0], [0, 5], [1, 0], [TILE, TILE], [TILE - 1, 2], [3, MOST - 3], [4000, 5001]];
    for (index, lens) in lens.into_iter().enumerate() {
        for pattern in [Pattern::Random, Pattern::FewDistinct, Pattern::Reversed] {
            let (len, all) = (lens[0] + lens[1], pattern.keys::<K>(lens[0] + lens[1]));
            let all = [sorted(&all[..lens[0]], &order), sorted(&all[lens[0]..], &order)].concat();
            let tags = random_bits::<V>(len, 3);
            let load = |range: std::ops::Range<usize>, on_device| {
                let given = AnyLen::new(rig, range.len(), on_device)?;
                anyhow::Ok((
                    rig.guarded(&all[range.clone()], index)?,
                    rig.guarded(&tags[range], 1)?,
                    given,
                ))
            };
            let loaded = [load(0..lens[0], index % 2 == 1)?, load(lens[0]..len, index % 3 == 1)?];
            let inputs = loaded
                .each_ref()
                .map(|(keys, tags, given)| (Pairs::new(keys.slice, tags.slice), given.len));
            rig.run(|rec| {
                merge.record(rec, inputs, Pairs::new(keys.slice, values.slice), scratch.slice)
            })?;
            let (places, what) = (order.grade(&all), || format!("{pattern:?} keys, {lens:?}"));
            keys.holds("the keys", &gather(&all, &places)).with_context(what)?;
            values.holds("the values", &gather(&tags, &places)).with_context(what)?;
            total.holds("the total", &[len as u32])?;
        }
    }
    scratch.read().map(drop)
}

fn every_type(rig: &Rig) -> Result<()> {
    let order = Order { descending: true, bits: Some(20..45), range: None };
    check::<i64, u64>(rig, Merge::keys().descending().bits(20..45), order)?;
    check::<F16, u32>(&small(rig)?, Merge::keys(), Order::default())?;
    // SAFETY: the ordering has no loops, arrays or optional features.
    check::<layered::Key, u32>(rig, unsafe { Merge::by(layered::OPERATOR) }, Order::default())
}

fn cut_to_fit(rig: &Rig) -> Result<()> {
    let rig = &small(rig)?;
    let merge = Merge::keys::<u32>().also_wanted().max_len(1000).build(rig.device())?;
    let [even, odd] = [0, 1].map(|first| Vec::from_iter((first..600).step_by(2)));
    let (even, odd) = (rig.guarded(&even, 0)?, rig.guarded(&odd, 0)?);
    let (output, total, scratch) =
        (rig.output(401, 0)?, rig.output(2, 0)?, rig.scratch(merge.scratch_for(401))?);
    let all = AnyLen::new(rig, u32::MAX as usize, true)?;
    let inputs = [even.slice, odd.slice].map(|keys| (Pairs::keys(keys), all.len));
    let record = |merge: &Merge<u32>| {
        rig.record(|rec| merge.record(rec, inputs, Pairs::keys(output.slice), scratch.slice))
    };
    expect_error(record(&merge), "call total_to")?;
    expect_error(record(&merge.total_to(total.slice.slice(1..)?)), "also_wanted writes two")?;
    let mut commands = record(&merge.total_to(total.slice))?;
    commands.submit()?;
    barriers::check_each_is_needed(testing::trace(&commands))?;
    total.holds("the total", &[401, 600])?;
    output.holds("the keys", &Vec::from_iter(0..401))
}

fn traffic(rig: &Rig) -> Result<()> {
    const LEN: usize = 1 << 17;
    let probe = Probe::new(&rig.untuned("merge")?)?;
    let merge = |first: &[u32], second: &[u32]| probe.rig.gpu.merge(Merge::keys(), first, second);
    let keys = random_bits::<u32>(LEN, 1);
    let [first, second] =
        [&keys[..LEN / 2], &keys[LEN / 2..]].map(|half| sorted(half, &Order::default()));
    same("keys", &merge(&first, &second)?, &sorted(&keys, &Order::default()))?;
    // Every invocation reads its workgroup's job, which comes from the cache.
    let traffic = Vec::from_iter(
        probe.take()?.into_iter().filter(|t| t.binding != "jobs" && t.binding != "device_len"),
    );
    probe::check_words("a merge", &traffic, LEN, 2.05)?;

    let rig = &probe.rig;
    let merge = Merge::keys::<u32>().max_len(LEN as u64).build(rig.device())?;
    let (keys, output) = (rig.guarded(&keys, 0)?, rig.output(LEN, 0)?);
    let halves = [keys.slice, keys.slice.slice(LEN as u64 / 2..)?];
    let unsorted = halves.map(|keys| (Pairs::keys(keys), Len::Host(LEN as u64 / 2)));
    let scratch = rig.scratch(merge.scratch())?;
    rig.run(|rec| merge.record(rec, unsorted, Pairs::keys(output.slice), scratch.slice))?;
    probe.take().map(drop)
}

fn unsorted_slices(rig: &Rig) -> Result<()> {
    let gpu = &rig.gpu;
    expect_error(gpu.merge(Merge::keys(), &[1, 3, 2], &[0]), "the one at index 2 belongs before")?;
    let pairs = gpu.merge_pairs(Merge::keys().values(), (&[1], &[0]), (&[0, -1], &[0, 0]));
    expect_error(pairs, "the second keys are not sorted")?;
    expect_error(gpu.merge(Merge::keys().descending(), &[1, 2], &[]), "not sorted")?;
    same("descending", &gpu.merge(Merge::keys().descending(), &[2, -1], &[0])?, &[2, 0, -1])?;

    let mut keys = sorted(&Pattern::Random.keys::<layered::Key>(9), &Order::default());
    // SAFETY: the ordering has no loops, arrays or optional features.
    let merge = |keys: &[_]| gpu.merge(unsafe { Merge::by(layered::OPERATOR) }, &[], keys);
    same("by an ordering", &merge(&keys)?, &keys)?;
    keys.swap(0, 8);
    expect_error(merge(&keys), "the second keys are not sorted")
}

fn bad_arguments(rig: &Rig) -> Result<()> {
    let merge = || Merge::keys::<u32>();
    expect_error(merge().build(rig.device()), "call max_len")?;
    expect_error(merge().values::<u8>().max_len(9).build(rig.device()), "4 or 8 bytes")?;
    let merge = merge().values::<u32>().max_len(20).build(rig.device())?;
    let (input, scratch) = (rig.guarded(&[0; 15], 0)?, rig.scratch(merge.scratch())?);
    let (keys, values) = (rig.output(16, 0)?, rig.output(16, 0)?);
    let run = |from, len, to| {
        rig.run(|rec| merge.record(rec, [(from, Len::Host(len)); 2], to, scratch.slice))
    };
    let (from, to) = (Pairs::new(input.slice, input.slice), Pairs::new(keys.slice, values.slice));
    expect_error(run(from, 11, to), "raise max_len")?;
    expect_error(run(from, 9, to), "merged keys holds 16")?;
    expect_error(run(Pairs::keys(input.slice), 2, to), "needs a slice for first values")?;
    expect_error(run(to, 2, to), "overlap")
}
