//! The benchmark of merge.

use vkprim::{Device, Gpu, Len, Merge, Pairs, ProfileEntry};

use crate::bench::{Benchmark, Built, Exact, Search};
use crate::hardware::catalog::{Entry, entry, entry_of};
use crate::scan::bench::headline_log2;
use crate::scan::numbers::random_bits;

pub const OPERATION: crate::Operation = crate::Operation { benchmarks, searches, catalog };

fn benchmarks(device: &Device) -> Vec<Benchmark> {
    vec![benchmark(device)]
}

fn searches(device: &Device) -> Vec<Search> {
    let search = Search::new(ProfileEntry::new("merge"), benchmark(device));
    vec![search.over("workgroup", &[128, 256, 512])]
}

fn benchmark(device: &Device) -> Benchmark {
    let log2 = headline_log2(device, 4) - 1;
    Benchmark::new("merge/u32", format!("2^{log2}"), move |gpu: &Gpu| {
        let mut keys = random_bits::<u32>(1 << log2, 1);
        keys.chunks_mut(1 << (log2 - 1)).for_each(<[u32]>::sort_unstable);
        let (len, source) = (keys.len() as u64, gpu.upload(&keys)?);
        // Rust's stable sort finds the two runs, and merges them.
        let twin = || {
            keys.sort();
            keys
        };
        Exact::new(gpu, len as usize, twin, move |gpu, merged| {
            let merge = Merge::keys::<u32>().max_len(len).build(gpu.device())?;
            let halves = [source.slice(), source.slice().slice(len / 2..)?];
            let inputs = halves.map(|keys| (Pairs::keys(keys), Len::Host(len / 2)));
            Built::new(gpu, merge.cost(len), merge.scratch(), move |rec, scratch| {
                merge.record(rec, inputs, Pairs::keys(merged), scratch)
            })
        })
    })
}

fn catalog() -> Vec<Entry> {
    vec![
        entry_of!("merge/keys", Merge::keys::<u32>()),
        entry_of!("merge/wide-pairs-u64", Merge::keys::<u64>().values::<u64>()),
    ]
}
