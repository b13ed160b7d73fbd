//! Benchmarks and tuning of runs and of the reduction by key.

use anyhow::Result;
use vkprim::{Device, Gpu, Len, ProfileEntry, Reduce, RunSlices, Runs};

use super::in_runs;
use crate::bench::{Benchmark, Built, Exact, PeerJob, Search};
use crate::reduce::twin::sum;
use crate::scan::bench::headline_log2;
use crate::scan::numbers::random_bits;

const LONGEST_RUN: usize = 1000;

pub fn benchmarks(device: &Device) -> Vec<Benchmark> {
    vec![benchmark(device, "encode", encode), benchmark(device, "reduce_by_key", reduce_by_key)]
}

pub fn searches(device: &Device) -> Vec<Search> {
    let search = Search::new(ProfileEntry::new("runs.k32"), benchmark(device, "encode", encode));
    vec![
        search
            .over("rows", &[8, 16, 24])
            .over("workgroup", &[128, 256, 512])
            .over("poll", &[32, 128]),
    ]
}

fn benchmark(
    device: &Device,
    name: &str,
    prepare: fn(&Gpu, Vec<u32>) -> Result<Exact>,
) -> Benchmark {
    let log2 = headline_log2(device, 8);
    Benchmark::new(format!("runs/{name}"), format!("2^{log2}"), move |gpu| {
        prepare(gpu, in_runs(1 << log2, LONGEST_RUN))
    })
}

fn cub(job: &str, inputs: &[(&'static str, &[u32])]) -> Vec<PeerJob> {
    let files = inputs.iter().map(|&(name, words)| (name, bytemuck::cast_slice(words).to_vec()));
    vec![PeerJob { peer: "CUB", program: "cub_runs", job: job.into(), files: files.collect() }]
}

/// The keys and lengths of the runs.
fn encode(gpu: &Gpu, keys: Vec<u32>) -> Result<Exact> {
    let (len, source) = (keys.len() as u64, gpu.upload(&keys)?);
    let (firsts, count) = (gpu.buffer(len)?, gpu.buffer(2)?);
    let twin = || keys.chunk_by(u32::eq).map(|run| run.len() as u32).collect();
    let exact = Exact::new(gpu, keys.len(), twin, move |gpu, counts| {
        let (runs, keys) = (Runs::keys::<u32>().max_len(len).build(gpu.device())?, source.slice());
        let to = RunSlices::new(count.slice()).keys(firsts.slice()).counts(counts).also_wanted();
        Built::new(gpu, runs.cost(len), runs.scratch(), move |rec, scratch| {
            runs.record(rec, keys, to, Len::Host(len), scratch)
        })
    })?;
    Ok(exact.beside(move || cub("runs sums=0", &[("keys", &keys)])))
}

fn reduce_by_key(gpu: &Gpu, keys: Vec<u32>) -> Result<Exact> {
    let (len, input) = (keys.len() as u64, random_bits::<u32>(keys.len(), 2));
    let buffers = [gpu.upload(&keys)?, gpu.upload(&input)?, gpu.buffer(len)?, gpu.buffer(2)?];
    let mut rest = &input[..];
    let twin =
        || keys.chunk_by(u32::eq).filter_map(|run| rest.split_off(..run.len()).map(sum)).collect();
    let exact = Exact::new(gpu, keys.len(), twin, move |gpu, sums| {
        let reduce = Reduce::sum::<u32>().by_key::<u32>().max_len(len).build(gpu.device())?;
        let [keys, input, firsts, count] = buffers.each_ref().map(vkprim::Buffer::slice);
        let runs = RunSlices::new(count).keys(firsts).also_wanted();
        Built::new(gpu, reduce.cost(len, sums.len()), reduce.scratch(), move |rec, scratch| {
            reduce.record(rec, keys, input, sums, runs, Len::Host(len), scratch)
        })
    })?;
    Ok(exact.beside(move || cub("runs sums=1", &[("keys", &keys), ("input", &input)])))
}
