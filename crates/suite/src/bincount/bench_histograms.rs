//! Benchmarks of the bincounts that have no peer: integer weights, rows, floats and textures.

use anyhow::Result;
use vkprim::{Bincount, Gpu, Len, TexelFormat, TexelMap};

use crate::bench::{Benchmark, Built, Exact};
use crate::scan::numbers::random_bits;

const BINS: usize = 256;
const ROWS: usize = 64;

pub fn benchmarks(log2: u32) -> Vec<Benchmark> {
    let others = [("rows", rows as Prepare), ("floats", floats), ("texture", texture)];
    let others = others.map(|(name, prepare)| benchmark(name, log2, prepare));
    [integer_weights(log2)].into_iter().chain(others).collect()
}

pub fn integer_weights(log2: u32) -> Benchmark {
    benchmark("integer_weights", log2, weighted)
}

type Prepare = fn(&Gpu, &[u32]) -> Result<Exact>;

/// The values crowd round the middle bins, as a picture's do.
fn benchmark(name: &str, log2: u32, prepare: Prepare) -> Benchmark {
    Benchmark::new(format!("bincount/{name}/bell"), format!("2^{log2}_in_2^8"), move |gpu| {
        let mean = |bytes: [u8; 4]| bytes.into_iter().map(u32::from).sum::<u32>() / 4;
        prepare(gpu, &Vec::from_iter(random_bits(1 << log2, 1).into_iter().map(mean)))
    })
}

fn add(values: &[u32], weights: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let mut bins = vec![0u32; BINS];
    for (&value, weight) in values.iter().zip(weights) {
        bins[value as usize] = bins[value as usize].wrapping_add(weight);
    }
    bins
}

fn count(values: &[u32]) -> Vec<u32> {
    add(values, std::iter::repeat(1))
}

/// The middle of each value's bin.
fn as_floats(values: &[u32]) -> Vec<f32> {
    values.iter().map(|&value| value as f32 + 0.5).collect()
}

fn weighted(gpu: &Gpu, values: &[u32]) -> Result<Exact> {
    let weights = random_bits::<u32>(values.len(), 2);
    let sources = [gpu.upload(values)?, gpu.upload(&weights)?];
    Exact::new(
        gpu,
        values.len(),
        || add(values, weights),
        move |gpu, sums| {
            let [values, weights] = [sources[0].slice(), sources[1].slice()];
            let bincount = Bincount::values(BINS as u64).weights().max_len(values.len());
            let bincount = bincount.build(gpu.device())?;
            Built::new(gpu, bincount.cost(values.len()), bincount.scratch(), move |rec, scratch| {
                let len = Len::Host(values.len());
                bincount.record_weighted(rec, values, weights, sums, None, len, scratch)
            })
        },
    )
}

fn rows(gpu: &Gpu, values: &[u32]) -> Result<Exact> {
    let (source, len) = (gpu.upload(values)?, values.len() as u64);
    let twin = || values.chunks(values.len() / ROWS).flat_map(count).collect();
    Exact::new(gpu, values.len(), twin, move |gpu, counts| {
        let bincount = Bincount::values(BINS as u64).row_len(len / ROWS as u64).max_len(len);
        let (bincount, values) = (bincount.build(gpu.device())?, source.slice());
        Built::new(gpu, bincount.cost(len), bincount.scratch(), move |rec, scratch| {
            bincount.record(rec, values, counts, None, Len::Host(len), scratch)
        })
    })
}

fn floats(gpu: &Gpu, values: &[u32]) -> Result<Exact> {
    let (source, len) = (gpu.upload(&as_floats(values))?, values.len() as u64);
    Exact::new(
        gpu,
        values.len(),
        || count(values),
        move |gpu, counts| {
            let histogram = Bincount::floats(0.0..=BINS as f32, BINS as u64).max_len(len);
            let (histogram, values) = (histogram.build(gpu.device())?, source.slice());
            Built::new(gpu, histogram.cost(len), histogram.scratch(), move |rec, scratch| {
                histogram.record(rec, values, counts, None, Len::Host(len), scratch)
            })
        },
    )
}

fn texture(gpu: &Gpu, values: &[u32]) -> Result<Exact> {
    let log2 = values.len().ilog2();
    let size = [1 << log2.div_ceil(2), 1 << (log2 / 2)];
    let image = gpu.upload_image(TexelFormat::R32_FLOAT, size, &as_floats(values))?;
    Exact::new(
        gpu,
        values.len(),
        || count(values),
        move |gpu, counts| {
            let histogram = Bincount::floats(0.0..=BINS as f32, BINS as u64).texture(TexelMap::Red);
            let (histogram, texture) =
                (histogram.max_size(size).build(gpu.device())?, image.texture());
            Built::new(gpu, histogram.cost(size), histogram.scratch(), move |rec, scratch| {
                histogram.record(rec, texture, counts, None, scratch)
            })
        },
    )
}
