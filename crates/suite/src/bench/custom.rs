//! Benchmarks of operations that run a user's GLSL.

use anyhow::Result;
use vkprim::{Device, Gpu, Grade, Len, Pairs, Reduce, Scan, Slice, Sort};

use super::{Benchmark, Built, Exact, PeerJob};
use crate::operators::{affine, layered};
use crate::scan::affine::{IDENTITY, affine_maps, compose};
use crate::scan::bench::headline_log2;
use crate::scan::twin;
use crate::sort::keys::Pattern;
use crate::sort::twin::{Order, gather};

const ROW: usize = 2048;

pub fn benchmarks(device: &Device) -> Vec<Benchmark> {
    let log2 = headline_log2(device, 4);
    let benchmark = |name: &str, log2: u32, prepare: fn(&Gpu, usize) -> Result<Exact>| {
        Benchmark::new(format!("custom/{name}"), format!("2^{log2}"), move |gpu| {
            prepare(gpu, 1 << log2)
        })
    };
    vec![
        benchmark("scan", log2 - 2, scan),
        benchmark("reduce", log2 - 2, reduce),
        benchmark("grade_rows_of_2048", log2 - 4, grade),
        benchmark("sort", log2 - 4, sort),
    ]
}

fn scan(gpu: &Gpu, len: usize) -> Result<Exact> {
    let maps = affine_maps(len);
    let source = gpu.upload(&maps)?;
    Exact::new(
        gpu,
        len,
        || twin(maps.iter().copied(), IDENTITY, compose, false),
        move |gpu, output| {
            let (input, len) = (source.slice(), len as u64);
            // SAFETY: here and below, the GLSL has no loops, arrays or optional features.
            let scan =
                unsafe { Scan::custom(affine::OPERATOR) }.max_len(len).build(gpu.device())?;
            Built::new(gpu, scan.cost(len), scan.scratch(), move |rec, scratch| {
                scan.record(rec, input, output.cast(), Len::Host(len), scratch)
            })
        },
    )
}

fn reduce(gpu: &Gpu, len: usize) -> Result<Exact> {
    let maps = affine_maps(len);
    let source = gpu.upload(&maps)?;
    Exact::new(
        gpu,
        len,
        || vec![maps.iter().copied().fold(IDENTITY, compose)],
        move |gpu, output| {
            let (input, len) = (source.slice(), len as u64);
            let reduce =
                unsafe { Reduce::custom(affine::OPERATOR) }.max_len(len).build(gpu.device())?;
            Built::new(gpu, reduce.cost(len), reduce.scratch(), move |rec, scratch| {
                reduce.record(rec, input, output.cast(), Len::Host(len), scratch)
            })
        },
    )
}

fn grade(gpu: &Gpu, len: usize) -> Result<Exact> {
    let keys = Pattern::Random.keys::<layered::Key>(len);
    let source = gpu.upload(&keys)?;
    let twin = || keys.chunks(ROW).flat_map(|row| Order::default().grade(row)).collect();
    Exact::new(gpu, len, twin, move |gpu, order: Slice<u32>| {
        let (keys, len) = (source.slice(), len as u64);
        let grade = unsafe { Grade::by(layered::OPERATOR) }.row_len(ROW as u64).max_len(len);
        let grade = grade.build(gpu.device())?;
        Built::new(gpu, grade.cost(len), grade.scratch(), move |rec, scratch| {
            grade.record(rec, keys, order, Len::Host(len), scratch)
        })
    })
}

fn sort(gpu: &Gpu, len: usize) -> Result<Exact> {
    let mut rng = fastrand::Rng::with_seed(1);
    let key = |tag| layered::Key { layer: rng.i32(0..4), depth: rng.f32(), tag };
    let keys = Vec::from_iter((0..len as u32).map(key));
    let source = gpu.upload(&keys)?;
    let twin = || gather(&keys, &Order::default().grade(&keys));
    let exact = Exact::new(gpu, len, twin, move |gpu, sorted| {
        let (from, to, len) = (Pairs::keys(source.slice()), Pairs::keys(sorted.cast()), len as u64);
        let sort = unsafe { Sort::by(layered::OPERATOR) }.out_of_place().max_len(len);
        let sort = sort.build(gpu.device())?;
        Built::new(gpu, sort.cost(len), sort.scratch(), move |rec, scratch| {
            sort.record_into(rec, from, to, Len::Host(len), scratch)
        })
    })?;
    Ok(exact.beside(move || {
        let files = vec![("keys", bytemuck::cast_slice(&keys).to_vec())];
        vec![PeerJob { peer: "CUB", program: "cub_merge_sort", job: "merge_sort".into(), files }]
    }))
}
