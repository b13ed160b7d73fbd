//! Benchmarks and tuning of top-k.

use anyhow::Result;
use vkprim::{Device, F16, Gpu, Key, Len, Pairs, ProfileEntry, TopK};

use super::twin;
use crate::bench::{Benchmark, Built, Exact, PeerJob, Search, largest_log2};
use crate::sort::twin::TwinKey;

/// About a language model's vocabulary.
const ROW_LEN: usize = 200_000;

/// Normally distributed, by the sum of four uniform numbers.
pub fn logits(len: usize) -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..len).map(|_| 5.0 * ((0..4).map(|_| rng.f32()).sum::<f32>() - 2.0)).collect()
}

/// 64, or fewer on a software driver and where a binding holds fewer.
fn many_rows(device: &Device) -> usize {
    let wanted = if device.info().software { 20 } else { 24 };
    ((1 << largest_log2(device, wanted, 4)) / ROW_LEN).clamp(2, 64)
}

pub fn benchmarks(device: &Device) -> Vec<Benchmark> {
    let shapes = [64, 2048].into_iter().flat_map(|k| [(k, 1), (k, many_rows(device))]);
    shapes
        .flat_map(|(k, rows)| {
            [of("f32", k, rows, |logit| logit), of("f16", k, rows, F16::from_f32)]
        })
        .collect()
}

pub fn searches(device: &Device) -> Vec<Search> {
    let search =
        Search::new(ProfileEntry::new("topk.k32"), of("f32", 64, many_rows(device), |logit| logit));
    vec![search.over("rows", &[8, 16, 32]).over("workgroup", &[128, 256, 512])]
}

fn of<K: Key + TwinKey>(
    name: &'static str,
    k: usize,
    rows: usize,
    convert: fn(f32) -> K,
) -> Benchmark {
    Benchmark::new(format!("top-k/{name}"), format!("{k}_of_{rows}x{ROW_LEN}"), move |gpu| {
        let keys = Vec::from_iter(logits(rows * ROW_LEN).into_iter().map(convert));
        Ok(workload(gpu, &keys, k)?.beside(move || {
            let files = vec![("keys", bytemuck::cast_slice(&keys).to_vec())];
            let job = format!("top_k type={name} k={k} row_len={ROW_LEN}");
            vec![PeerJob { peer: "PyTorch", program: "pytorch", job, files }]
        }))
    })
}

fn workload<K: Key + TwinKey>(gpu: &Gpu, keys: &[K], k: usize) -> Result<Exact> {
    let (len, source) = (keys.len() as u64, gpu.upload(keys)?);
    let best = gpu.buffer::<K>((keys.len() / ROW_LEN * k) as u64)?;
    Exact::new(
        gpu,
        keys.len(),
        || twin(keys, ROW_LEN, k, true).1,
        move |gpu, indices| {
            let top = TopK::largest::<K>(k as u64).row_len(ROW_LEN as u64).max_len(len);
            let (top, keys, to) =
                (top.build(gpu.device())?, source.slice(), Pairs::new(best.slice(), indices));
            Built::new(gpu, top.cost(len), top.scratch(), move |rec, scratch| {
                top.record(rec, keys, to, Len::Host(len), scratch)
            })
        },
    )
}
