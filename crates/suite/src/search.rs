//! The CPU twin and benchmarks of search and bounds.

use anyhow::Result;
use vkprim::{Bounds, Device, Gpu, Len, Search};

use crate::bench::{Benchmark, Built, Exact};
use crate::hardware::catalog::{Entry, Needs, entry};
use crate::scan::bench::headline_log2;
use crate::scan::numbers::random_bits;
use crate::sort::twin::{Order, TwinKey};

pub const OPERATION: crate::Operation =
    crate::Operation { benchmarks, searches: |_| Vec::new(), catalog };

pub fn twin<K: TwinKey>(sorted: &[K], needles: &[K], order: &Order, right: bool) -> Vec<u32> {
    let goes_before = |key: &K, needle: &K| {
        order.compare(key, needle).is_lt() || right && order.compare(key, needle).is_eq()
    };
    needles
        .iter()
        .map(|needle| sorted.partition_point(|key| goes_before(key, needle)) as u32)
        .collect()
}

fn benchmarks(device: &Device) -> Vec<Benchmark> {
    let log2 = headline_log2(device, 4) - 2;
    let benchmark = |name: &str, prepare: fn(&Gpu, Vec<u32>) -> Result<Exact>| {
        Benchmark::new(format!("search/{name}"), format!("2^{log2}"), move |gpu| {
            // A grid with as many cells as points.
            let cells =
                random_bits::<u32>(1 << log2, 1).into_iter().map(|word| word >> (32 - log2));
            prepare(gpu, cells.collect())
        })
    };
    vec![benchmark("needles", needles_workload), benchmark("bounds", bounds_workload)]
}

fn needles_workload(gpu: &Gpu, needles: Vec<u32>) -> Result<Exact> {
    let (len, mut sorted) = (needles.len() as u64, needles.clone());
    sorted.sort_unstable();
    let buffers = [gpu.upload(&sorted)?, gpu.upload(&needles)?];
    Exact::new(
        gpu,
        needles.len(),
        || twin(&sorted, &needles, &Order::default(), false),
        move |gpu, output| {
            let search = Search::keys::<u32>().max_len(len).build(gpu.device())?;
            let (sorted, needles) = ((buffers[0].slice(), Len::Host(len)), buffers[1].slice());
            Ok(Built::without_scratch(search.cost(len, len), move |rec| {
                search.record(rec, sorted, needles, output, Len::Host(len))
            }))
        },
    )
}

fn bounds_workload(gpu: &Gpu, mut cells: Vec<u32>) -> Result<Exact> {
    cells.sort_unstable();
    let (len, source) = (cells.len() as u64, gpu.upload(&cells)?);
    let twin = || twin(&cells, &Vec::from_iter(0..=len as u32), &Order::default(), false);
    Exact::new(gpu, cells.len(), twin, move |gpu, offsets| {
        let (bounds, cells) = (Bounds::keys::<u32>(len).build(gpu.device())?, source.slice());
        Ok(Built::without_scratch(bounds.cost(len), move |rec| {
            bounds.record(rec, cells, offsets, Len::Host(len))
        }))
    })
}

fn catalog() -> Vec<Entry> {
    vec![
        entry("search/f32", |device, len| {
            let built = Search::keys::<f32>().max_len(len).build(device)?;
            Ok(Needs { cost: built.cost(len, len), scratch_bytes: 0 })
        }),
        entry("search/rows", |device, len| {
            let built = Search::keys::<f32>().row_lens(1000, 4).max_len(len).build(device)?;
            Ok(Needs { cost: built.cost(len, len), scratch_bytes: 0 })
        }),
        entry("search/bounds-u64", |device, len| {
            let built = Bounds::keys::<u64>(8192).bits(32..64).build(device)?;
            Ok(Needs { cost: built.cost(len), scratch_bytes: 0 })
        }),
    ]
}
