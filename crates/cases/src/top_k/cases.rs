//! Cases for top-k.

use anyhow::{Context, Result, ensure};
use vkprim::{Bf16, F16, Key, Len, Pairs, ProfileEntry, TopK, testing};
use vkprim_suite::Depth::{Brief, Normal};
use vkprim_suite::probe::{self, Probe};
use vkprim_suite::scan::numbers::AnyLen;
use vkprim_suite::sort::keys::Pattern;
use vkprim_suite::sort::twin::TwinKey;
use vkprim_suite::top_k::bench::logits;
use vkprim_suite::top_k::twin;
use vkprim_suite::{Case, Rig, barriers, expect_error, same};

/// Of [`small`].
const TILE: usize = 128 * 3;
/// Too long to be sorted in shared memory.
const LONG: usize = 7 * TILE + 1;
/// The most that each tile keeps for itself. A larger k takes a radix select.
const SMALL_K: usize = TILE / 8;

pub fn cases() -> Vec<Case> {
    let case = Case::in_group("top-k");
    vec![
        case("long_rows_give_the_start_of_their_grade", Brief, long_rows),
        case("short_rows_give_the_start_of_their_grade", Brief, |rig| {
            check::<f32>(rig, Shape { row_len: 30, rows: 70, k: 4, largest: true })?;
            if rig.depth == Brief {
                return Ok(());
            }
            check::<F16>(rig, Shape { row_len: 7, rows: 9, k: 3, largest: false })?;
            check::<F16>(rig, Shape { row_len: 701, rows: 4, k: 33, largest: true })
        }),
        case("every_type_and_any_k", Normal, every_type),
        case("ties_go_by_index_and_k_has_its_limits", Normal, known_answers),
        case("most_keys_are_read_about_once", Normal, |rig| {
            traffic(rig, 64, [1.15; 3], 3)?;
            traffic(rig, 1024, [3.1, 4.1, 5.7], 6)
        }),
        case("halves_take_two_bytes_of_a_binding", Normal, halves_at_the_limit),
        case("bad_arguments_are_refused", Normal, bad_arguments),
    ]
}

fn entry() -> ProfileEntry {
    ProfileEntry::new("topk").set("workgroup", 128).set("rows", 3)
}

fn small(rig: &Rig) -> Result<Rig> {
    rig.tuned(entry())
}

#[derive(Clone, Copy, Debug)]
struct Shape {
    row_len: usize,
    rows: usize,
    k: usize,
    largest: bool,
}

/// Every pattern with a host length, and one recording for several device lengths.
fn check<K: Key + TwinKey>(
    rig: &Rig,
    shape @ Shape { row_len, rows, k, largest }: Shape,
) -> Result<()> {
    let (len, describe) =
        (row_len * rows, if largest { TopK::largest::<K> } else { TopK::smallest::<K> });
    let top = describe(k as u64).row_len(row_len as u64).max_len(len as u64).build(rig.device())?;
    let (best, indices) = (rig.output::<K>(rows * k, 1)?, rig.output::<u32>(rows * k, 3)?);
    let (to, scratch) = (Pairs::new(best.slice, indices.slice), rig.scratch(top.scratch())?);
    let verify = |keys: &[K]| {
        let expected = twin(keys, row_len, k, largest);
        indices.holds("the indices", &expected.1)?;
        best.holds("the keys", &expected.0)
    };
    for (offset, pattern) in Pattern::ALL.into_iter().enumerate() {
        let keys = pattern.keys::<K>(len);
        let source = rig.guarded(&keys, offset)?;
        rig.run(|rec| top.record(rec, source.slice, to, Len::Host(len as u64), scratch.slice))?;
        verify(&keys).with_context(|| format!("{pattern:?}, {shape:?}"))?;
    }
    let (keys, given) = (Pattern::Random.keys::<K>(len), AnyLen::new(rig, 0, true)?);
    let source = rig.guarded(&keys, 1)?;
    let mut commands =
        rig.record(|rec| top.record(rec, source.slice, to, given.len, scratch.slice))?;
    for used in [len + 1, 0, k - 1, len - row_len + k / 2, len - 1] {
        rig.gpu.write(given.word.slice, &[used as u32])?;
        commands.submit()?;
        verify(&keys[..used.min(len)]).with_context(|| format!("{used} keys, {shape:?}"))?;
    }
    scratch.read().map(drop)
}

fn long_rows(rig: &Rig) -> Result<()> {
    let rig = rig.withholding(entry(), 3)?.limited(|limits| limits.max_workgroups = 5)?;
    check::<f32>(&rig, Shape { row_len: LONG, rows: 3, k: SMALL_K, largest: true })?;
    check::<f32>(&rig, Shape { row_len: LONG, rows: 3, k: SMALL_K + 1, largest: true })
}

fn every_type(rig: &Rig) -> Result<()> {
    let (small, shape) =
        (&small(rig)?, |rows, k, largest| Shape { row_len: LONG, rows, k, largest });
    check::<i32>(small, shape(2, 1, false))?;
    check::<u32>(small, shape(1, LONG, true))?;
    check::<f64>(small, shape(2, 7, true))?;
    check::<f64>(small, shape(2, 99, false))?;
    check::<F16>(small, shape(3, 7, true))?;
    check::<F16>(small, shape(3, 99, true))?;
    // Three steps, of which the second ends in a tile with fewer than k keys.
    check::<u32>(small, Shape { row_len: 16 * TILE + 5, rows: 2, k: SMALL_K, largest: false })?;
    check::<f32>(rig, Shape { row_len: 20_001, rows: 2, k: 64, largest: true })?;
    check::<Bf16>(rig, Shape { row_len: 20_001, rows: 1, k: 501, largest: false })?;
    check::<f32>(rig, Shape { row_len: 20_001, rows: 2, k: 2500, largest: true })
}

fn known_answers(rig: &Rig) -> Result<()> {
    let gpu = &small(rig)?.gpu;
    for (len, key) in [(5, f32::NEG_INFINITY), (5, 1.5), (LONG, f32::NEG_INFINITY), (LONG, 1.5)] {
        let keys = vec![key; len];
        same("the top 3", &gpu.top_k(TopK::largest(3), &keys)?.1, &[0, 1, 2])?;
        if len == LONG {
            let first = Vec::from_iter(0..500);
            same("the top 500", &gpu.top_k(TopK::largest(500), &keys)?.1, &first)?;
        }
        same("the top 0", &gpu.top_k(TopK::largest(0), &keys)?.1, &[])?;
        expect_error(
            gpu.top_k(TopK::largest(len as u64 + 1), &keys),
            &format!("a row has only {len} keys"),
        )?;
    }
    same("all", &gpu.top_k(TopK::largest(4), &[1.0f32, 9.0, -0.0, 0.0])?.1, &[1, 0, 3, 2])
}

/// The most words for each key, where keys are spread widely, uniformly, and in any way.
fn traffic(rig: &Rig, k: usize, [spread, uniform, any]: [f64; 3], dispatches: u32) -> Result<()> {
    const LEN: usize = 200_000;
    let probe = Probe::patient(rig, ProfileEntry::new("topk"))?;
    let rig = &probe.rig;
    let top =
        TopK::largest::<f32>(k as u64).without_keys().max_len(LEN as u64).build(rig.device())?;
    let (indices, scratch) = (rig.output(k, 0)?, rig.scratch(top.scratch())?);
    let mut rng = fastrand::Rng::with_seed(1);
    // These differ only in the last digit, so no tile has few candidates before the last pass.
    let close = Vec::from_iter((0..LEN).map(|_| f32::from_bits(0x4000_0000 | rng.u32(..1024))));
    let inputs = [
        ("random bits", Pattern::Random.keys(LEN), spread),
        ("logits", logits(LEN), spread),
        ("uniform", Vec::from_iter((0..LEN).map(|_| rng.f32())), uniform),
        ("close", close, any),
        ("ascending", Vec::from_iter((0..LEN).map(|at| at as f32)), any),
        ("equal", vec![1.0; LEN], any),
    ];
    for (name, keys, most) in inputs {
        let (source, to) = (rig.guarded(&keys, 0)?, Pairs::values(indices.slice));
        probe::retrying(|| {
            rig.run(|rec| top.record(rec, source.slice, to, Len::Host(LEN as u64), scratch.slice))?;
            probe::check_words(name, &probe.take()?, LEN, most)
        })?;
        indices.holds(name, &twin(&keys, LEN, k, true).1)?;
    }
    let (source, all) = (rig.output(LEN, 0)?, Len::Host(LEN as u64));
    let to = Pairs::values(indices.slice);
    let commands = rig.record(|rec| top.record(rec, source.slice, to, all, scratch.slice))?;
    barriers::check_each_is_needed(testing::trace(&commands))?;
    let cost = top.cost(LEN as u64);
    ensure!(
        (cost.data_bytes + cost.status_bytes) as f64 <= any * 4.0 * LEN as f64,
        "the worst is {cost:?}"
    );
    let rows = TopK::largest::<f32>(k as u64).row_len(LEN as u64).max_len(64 * LEN as u64);
    let of_rows = rows.build(rig.device())?.cost(64 * LEN as u64);
    same("dispatches", &[cost.dispatches, of_rows.dispatches], &[dispatches; 2])
}

fn halves_at_the_limit(rig: &Rig) -> Result<()> {
    const LEN: usize = 1 << 16;
    let rig = small(rig)?.with_bindings_of(2 * LEN as u64)?;
    let keys = Pattern::Random.keys::<F16>(LEN + 1);
    let best = rig.gpu.top_k(TopK::largest(7), &keys[..LEN])?.1;
    same("the indices", &best, &twin(&keys[..LEN], LEN, 7, true).1)?;
    expect_error(rig.gpu.top_k(TopK::largest(7), &keys), "65537 elements")?;
    expect_error(rig.gpu.top_k(TopK::largest(7).row_len(8), &keys[..LEN]), "57344 results")
}

fn bad_arguments(rig: &Rig) -> Result<()> {
    let top = || TopK::largest::<f32>(4);
    expect_error(top().build(rig.device()), "call max_len")?;
    expect_error(top().row_len(0).max_len(9).build(rig.device()), "at least one key")?;
    let top = top().row_len(30).max_len(90).build(rig.device())?;
    let (keys, best, indices) =
        (rig.guarded(&[0.0; 90], 0)?, rig.output(11, 0)?, rig.output(12, 0)?);
    let scratch = rig.scratch(top.scratch())?;
    let run = |to, len| rig.run(|rec| top.record(rec, keys.slice, to, len, scratch.slice));
    let to = Pairs::new(best.slice, indices.slice);
    expect_error(run(to, Len::Host(33)), "the last row has only 3 keys")?;
    expect_error(run(to, Len::Host(90)), "take 12 elements, but their slices hold 11")?;
    expect_error(run(Pairs::values(indices.slice), Len::Host(30)), "needs a slice for best keys")?;
    expect_error(run(Pairs::new(keys.slice, indices.slice), Len::Host(30)), "overlap")?;
    expect_error(run(to, AnyLen::new(rig, 30, true)?.len), "can be 90, so the results take 12")
}
