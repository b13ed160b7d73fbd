//! The top-k of segments.

use anyhow::Result;
use vkprim::{F16, Key, Pairs, Segments, TopK};
use vkprim_suite::probe::Probe;
use vkprim_suite::scan::numbers::AnyLen;
use vkprim_suite::sort::keys::Pattern;
use vkprim_suite::sort::twin::TwinKey;
use vkprim_suite::top_k::twin;
use vkprim_suite::{Case, Depth, Rig, expect_error, same};

pub fn cases() -> Vec<Case> {
    let case = Case::in_group("top-k/segments");
    vec![
        case("each_has_a_row", Depth::Brief, |rig| rows::<u32>(rig, 3)),
        case("halves_and_a_k_over_a_workgroup", Depth::Normal, |rig| rows::<F16>(rig, 301)),
        case("from_the_host", Depth::Normal, from_the_host),
    ]
}

fn rows<K: Key + TwinKey>(rig: &Rig, k: usize) -> Result<()> {
    const OFFSETS: [u32; 7] = [1, 4, 4, 6, 70, 570, 590];
    let probe = Probe::new(rig)?;
    let (rig, keys) = (&probe.rig, Pattern::FewDistinct.keys::<K>(600));
    let top = TopK::largest::<K>(k as u64).max_segments(6).max_segment_len(500).max_len(600);
    let (top, input) = (top.build(rig.device())?, rig.guarded(&keys, 1)?);
    let (offsets, scratch) = (rig.guarded(&OFFSETS, 1)?, rig.scratch(top.scratch())?);
    for (count, on_device) in [(6, false), (5, true), (0, true)] {
        let (mut best, mut indices) = (Pattern::Random.keys::<K>(6 * k), vec![7; 6 * k]);
        let (to_keys, to_indices) = (rig.guarded(&best, 1)?, rig.guarded(&indices, 1)?);
        let (given, to) =
            (AnyLen::new(rig, count, on_device)?, Pairs::new(to_keys.slice, to_indices.slice));
        let segments = Segments::new(offsets.slice).count(given.len);
        rig.run(|rec| top.record(rec, input.slice, to, segments, scratch.slice))?;
        for (row, ends) in OFFSETS.windows(2).take(count).enumerate() {
            let (found, places) =
                twin(&keys[ends[0] as usize..ends[1] as usize], keys.len(), k, true);
            best[row * k..][..found.len()].copy_from_slice(&found);
            indices[row * k..][..k].fill(u32::MAX);
            indices[row * k..][..places.len()].copy_from_slice(&places);
        }
        same("the indices", &to_indices.read()?, &indices)?;
        same("the keys", &to_keys.read()?, &best)?;
    }
    probe.take().map(drop)
}

fn from_the_host(rig: &Rig) -> Result<()> {
    let of = |k, offsets| rig.gpu.top_k_segments(TopK::smallest(k), &[5u32, 1, 3, 9, 2], offsets);
    let (keys, indices) = of(2, &[0, 3, 5])?;
    same("the keys and indices", &[keys, indices].concat(), &[1, 3, 2, 9, 1, 2, 1, 0])?;
    same("no segments", &of(2, &[0])?.1, &[])?;
    expect_error(of(3, &[0, 3, 5]), "segment 1 has only 2 keys")
}
