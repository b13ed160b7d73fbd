//! Sorts that leave their input as it is.

use anyhow::Result;
use vkprim::{Algorithm, Len, Pairs, Sort};
use vkprim_suite::Depth::{Brief, Normal};
use vkprim_suite::sort::keys::Pattern;
use vkprim_suite::sort::operation::{Mode, Options, Placement, Shape};
use vkprim_suite::sort::twin::Order;
use vkprim_suite::{Case, Rig, expect_error};

use super::trial::{STRATEGIES, Trial, capacity, forced};

pub fn cases() -> Vec<Case> {
    let mut all = forced("out_of_place", Brief, &STRATEGIES, whole);
    all.push(Case::new("segmented/out_of_place", Brief, segments));
    all.push(Case::new("sort/default/out_of_place_by_comparison", Normal, by_comparison));
    all.push(Case::new("sort/default/out_of_place_takes_just_its_slices", Brief, refusals));
    all
}

const KINDS: [(Mode, Placement); 5] = [
    (Mode::Pairs32, Placement::Apart),
    (Mode::Pairs32, Placement::WithoutKeys),
    (Mode::Grade, Placement::Apart),
    (Mode::Keys, Placement::Apart),
    (Mode::Grade, Placement::WithoutKeys),
];

fn options(placement: Placement, bits: u32) -> Options {
    Options { placement, ..Order { descending: false, bits: Some(0..bits), range: None }.into() }
}

fn whole(rig: &Rig, strategy: &str) -> Result<()> {
    let most = capacity::<u32>(strategy);
    // No pass, and both an odd and an even number.
    let widths: &[u32] = if rig.depth == Brief { &[24] } else { &[0, 8, 16, 24, 32] };
    for ((mode, placement), &bits) in
        KINDS.into_iter().flat_map(|k| widths.iter().map(move |w| (k, w)))
    {
        let (trial, keys) = (
            Trial::<u32>::new(rig, mode, options(placement, bits), most)?,
            Pattern::Random.keys(most.min(5001)),
        );
        trial.check_device_lens(&keys, 1, &[keys.len() - 5, 0])?;
    }
    let most = capacity::<f64>(strategy);
    let trial = Trial::<f64>::new(rig, Mode::Pairs64, options(Placement::WithoutKeys, 64), most)?;
    trial.check(&Pattern::Random.keys(most.min(3001)), 1)
}

/// Segments of one key must be written too, and the elements outside all segments must not be.
fn segments(rig: &Rig) -> Result<()> {
    let (offsets, keys) = ([3, 4, 10, 10, 120, 300, 9000], Pattern::Random.keys::<u32>(9005));
    let widths: &[u32] = if rig.depth == Brief { &[32] } else { &[0, 24, 32] };
    for (&(mode, placement), &bits) in
        KINDS[..3].iter().flat_map(|k| widths.iter().map(move |w| (k, w)))
    {
        let options = Options { absolute: bits == 24, ..options(placement, bits) };
        let shaped =
            |shape| Trial::new(rig, mode, Options { shape, ..options.clone() }, keys.len());
        shaped(Shape::Segments(offsets.len() - 1))?.check_segments(&keys, &offsets)?;
        shaped(Shape::Rows(1))?.check(&keys, 1)?;
    }
    Ok(())
}

fn by_comparison(rig: &Rig) -> Result<()> {
    let keys = Pattern::FewDistinct.keys::<i32>(1500);
    for algorithm in [Algorithm::Quicksort, Algorithm::Enumeration] {
        for (mode, placement) in KINDS.into_iter().chain([(Mode::Pairs64, Placement::Apart)]) {
            let options = Options { algorithm, ..options(placement, 32) };
            Trial::new(rig, mode, options, keys.len())?.check_device_lens(&keys, 1, &[1400, 0])?;
        }
    }
    let (algorithm, shape) = (Algorithm::Quicksort, Shape::Segments(3));
    let options = Options { algorithm, shape, ..options(Placement::Apart, 32) };
    Trial::new(rig, Mode::Pairs32, options, keys.len())?.check_segments(&keys, &[2, 3, 50, 1490])
}

fn refusals(rig: &Rig) -> Result<()> {
    let (device, words) = (rig.device(), rig.gpu.buffer::<u32>(40)?);
    let part = |index: u64| words.slice().slice(10 * index..10 * index + 10);
    let (keys, values, sorted_keys, sorted_values) = (part(0)?, part(1)?, part(2)?, part(3)?);
    let sort = Sort::keys::<u32>().max_len(10);
    expect_error(sort.clone().without_keys().build(device), "would write nothing")?;
    let pairs = sort.clone().values::<u32>();
    let (in_place, apart) =
        (pairs.clone().build(device)?, pairs.clone().out_of_place().build(device)?);
    let (no_keys, indices) = (pairs.without_keys().build(device)?, sort.indices().build(device)?);
    let (scratch, len) = (rig.gpu.buffer::<u8>(1 << 16)?, Len::Host(10));
    let refused = |sort: &Sort<u32, u32>, from, to, cause| {
        expect_error(rig.run(|rec| sort.record_into(rec, from, to, len, scratch.slice())), cause)
    };
    let (from, to) = (Pairs::new(keys, values), Pairs::new(sorted_keys, sorted_values));
    refused(&in_place, from, to, "built out of place")?;
    refused(&apart, from, Pairs::new(keys, sorted_values), "overlap")?;
    refused(&apart, from, Pairs::new(sorted_keys, keys), "overlap")?;
    refused(
        &apart,
        from,
        Pairs::new(sorted_keys.slice(..9)?, sorted_values),
        "sorted keys holds 9",
    )?;
    refused(&apart, from, Pairs::values(sorted_values), "needs a slice for sorted keys")?;
    refused(&apart, Pairs::keys(keys), to, "needs a slice for values")?;
    refused(&no_keys, from, to, "take no sorted keys")?;
    refused(&indices, from, to, "take no values")?;
    let in_place = rig.run(|rec| apart.record_pairs(rec, keys, values, len, scratch.slice()));
    expect_error(in_place, "built out of place")
}
