//! NumPy's order of floats, in everything that takes keys: zeros tie, and every NaN goes last.

use std::cmp::Ordering;

use anyhow::{Context, Result};
use vkprim::{
    Algorithm, Bf16, F16, Key, Len, Merge, Reduce, RunSlices, Scan, Search, TopK, Unique,
};
use vkprim_suite::Depth::{Brief, Normal};
use vkprim_suite::sort::keys::Pattern;
use vkprim_suite::sort::twin::{TwinKey, gather};
use vkprim_suite::{Case, Rig, same};

pub fn cases() -> Vec<Case> {
    vec![
        Case::new("sort/numpy/zeros_tie_and_nan_goes_last", Brief, |rig| {
            let sorting = rig.gpu.sorting().numpy_order();
            same("zeros", &sorting.grade(&[0.0f32, -0.0])?, &[0, 1])?;
            same("NaN", &sorting.grade(&[1.0, -f32::NAN, 0.0])?, &[2, 0, 1])
        }),
        Case::new("sort/numpy/every_float_type_and_length", Normal, |rig| {
            grade_of::<f32>(rig, Algorithm::Auto, 70_000)?;
            let others = [grade_of::<f64>, grade_of::<F16>, grade_of::<Bf16>];
            others.iter().try_for_each(|check| check(rig, Algorithm::Auto, 5000))
        }),
        Case::new("sort/numpy/keys_come_back_bit_for_bit", Normal, sorted_keys),
        Case::new("sort/numpy/top_k_merge_and_search_agree", Normal, top_k_merge_and_search),
        Case::new("sort/numpy/runs_take_ties_as_one_key", Normal, runs),
    ]
}

trait Float: Key + TwinKey {
    fn value(self) -> f64;
}

macro_rules! floats {
    ($($ty:ty: $widen:expr),*) => {$(
        impl Float for $ty {
            fn value(self) -> f64 {
                f64::from($widen(self))
            }
        }
    )*};
}
floats!(f32: f32::from, f64: f64::from, F16: F16::to_f32, Bf16: Bf16::to_f32);

/// By the CPU's own comparison of floats, which knows nothing of the kernels' encoding.
fn compare<K: Float>(a: K, b: K, descending: bool) -> Ordering {
    let (a, b) = (a.value(), b.value());
    match a.partial_cmp(&b) {
        Some(order) if descending => order.reverse(),
        Some(order) => order,
        None => a.is_nan().cmp(&b.is_nan()),
    }
}

fn grade<K: Float>(keys: &[K], descending: bool) -> Vec<u32> {
    let mut order: Vec<u32> = (0..keys.len() as u32).collect();
    order.sort_by(|&a, &b| compare(keys[a as usize], keys[b as usize], descending));
    order
}

fn sorted<K: Float>(keys: &[K], descending: bool) -> Vec<K> {
    gather(keys, &grade(keys, descending))
}

/// Every third key is a zero, an infinity or a NaN, of either sign.
fn keys<K: Float>(len: usize) -> Vec<K> {
    let mut keys = Pattern::Random.keys::<K>(len);
    keys.iter_mut().step_by(3).zip(K::EDGES.iter().cycle()).for_each(|(key, edge)| *key = *edge);
    keys
}

fn grade_of<K: Float>(rig: &Rig, algorithm: Algorithm, len: usize) -> Result<()> {
    let (keys, ascending) = (keys::<K>(len), rig.gpu.sorting().algorithm(algorithm).numpy_order());
    for (descending, sorting) in [(false, ascending.clone()), (true, ascending.descending())] {
        same("the grade", &sorting.grade(&keys)?, &grade(&keys, descending)).with_context(
            || format!("{len} of {}, descending: {descending}", std::any::type_name::<K>()),
        )?;
    }
    Ok(())
}

fn sorted_keys(rig: &Rig) -> Result<()> {
    let (keys, sorting) = (keys::<f32>(70_000), rig.gpu.sorting().numpy_order());
    same("keys", &sorting.keys(&keys)?, &sorted(&keys, false))?;
    let rows: Vec<f32> = keys[..900].chunks(30).flat_map(|row| sorted(row, false)).collect();
    same("rows", &sorting.row_len(30).keys(&keys[..900])?, &rows)?;
    grade_of::<f32>(rig, Algorithm::Quicksort, 5000)
}

fn top_k_merge_and_search(rig: &Rig) -> Result<()> {
    let (gpu, keys) = (&rig.gpu, keys::<f32>(6000));
    // So many that the zeros, and then the NaNs, straddle the cut.
    for (descending, k) in [(false, 2500), (true, 5900)] {
        let top = if descending { TopK::largest(k) } else { TopK::smallest(k) };
        let expected = &grade(&keys, descending)[..k as usize];
        let (best, indices) = gpu.top_k(top.numpy_order(), &keys)?;
        same("the best indices", &indices, expected)?;
        same("the best keys", &best, &gather(&keys, expected))?;
    }

    let (first, second) = (sorted(&keys[..3500], false), sorted(&keys[3500..], false));
    let all = gpu.merge(Merge::keys().numpy_order(), &first, &second)?;
    same("the merge", &all, &sorted(&keys, false))?;

    let needles = &keys[..100];
    let before = |&needle: &f32| all.partition_point(|&key| compare(key, needle, false).is_lt());
    let expected: Vec<u32> = needles.iter().map(|needle| before(needle) as u32).collect();
    same("the places", &gpu.search(Search::keys().numpy_order(), &all, needles)?, &expected)
}

fn runs(rig: &Rig) -> Result<()> {
    let (gpu, len) = (&rig.gpu, Len::Host(6));
    let keys = gpu.upload(&[-f32::NAN, f32::NAN, -0.0, 0.0, 0.0, 1.0])?;
    let (ones, results) = (gpu.upload(&[1u32; 6])?, gpu.buffer::<u32>(6)?);
    let (count, distinct) = (gpu.buffer(1)?, gpu.buffer(6)?);
    let (keys, ones, results) = (keys.slice(), ones.slice(), results.slice());
    let runs = RunSlices::new(count.slice()).keys(distinct.slice());

    let unique = Unique::keys::<f32>().numpy_order().max_len(6).build(rig.device())?;
    let scratch = gpu.scratch(unique.scratch())?;
    rig.run(|rec| unique.record(rec, keys, runs.counts(results), len, scratch.slice()))?;
    same("the number of keys", &gpu.read(count.slice())?, &[3])?;
    same("the keys", &gpu.read(distinct.slice())?[..3], &[-0.0, 1.0, -f32::NAN])?;
    same("their counts", &gpu.read(results)?[..3], &[3, 1, 2])?;

    let sum = Reduce::sum::<u32>().by_key::<f32>().numpy_order().max_len(6).build(rig.device())?;
    let scratch = gpu.scratch(sum.scratch())?;
    rig.run(|rec| sum.record(rec, keys, ones, results, runs, len, scratch.slice()))?;
    same("the sums", &gpu.read(results)?[..3], &[2, 3, 1])?;

    let scan = Scan::sum::<u32>().by_key::<f32>().numpy_order().max_len(6).build(rig.device())?;
    let scratch = gpu.scratch(scan.scratch())?;
    rig.run(|rec| scan.record(rec, keys, ones, results, len, scratch.slice()))?;
    same("the scan", &gpu.read(results)?, &[1, 2, 1, 2, 3, 1])
}
