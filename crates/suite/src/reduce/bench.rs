//! Benchmarks and tuning of the reductions.

use std::fmt::Debug;
use std::time::Duration;

use anyhow::Result;
use bytemuck::Pod;
use vkprim::{
    Buffer, Device, Gpu, Image, Len, ProfileEntry, Reduce, ReduceBuilder, Segments, TexelFormat,
    TextureReduceBuilder,
};

use super::twin;
use crate::bench::{Benchmark, Built, PeerJob, Search, Workload, timed};
use crate::same;
use crate::scan::bench::headline_log2;
use crate::scan::numbers::{random_bits, summable};

pub fn benchmarks(device: &Device) -> Vec<Benchmark> {
    let log2 = headline_log2(device, 4);
    vec![
        sum_u32(log2 - 5),
        sum_u32(log2),
        buffer("sum_f32", log2, Reduce::sum(), summable::<f32>, twin::sum, None),
        buffer("argmax_f32", log2, Reduce::argmax(), random_bits::<f32>, twin::argmax, None),
        buffer("segments_of_32", log2, Reduce::sum(), random_bits::<u32>, twin::sum, Some(32)),
        buffer("segments_of_150", log2, Reduce::sum(), random_bits::<u32>, twin::sum, Some(150)),
        buffer("segments_of_2048", log2, Reduce::sum(), random_bits::<u32>, twin::sum, Some(2048)),
        texture::<4>(
            "rgba32f",
            TexelFormat::RGBA32_FLOAT,
            log2,
            Reduce::sum::<[f32; 4]>().texture(),
        ),
        r32f(log2),
    ]
}

pub fn searches(device: &Device) -> Vec<Search> {
    let log2 = headline_log2(device, 4);
    let search = |class, benchmark| {
        Search::new(ProfileEntry::new(class), benchmark).over("workgroup", &[128, 256, 512, 1024])
    };
    vec![
        search("reduce.buffer", sum_u32(log2)).over("rows", &[8, 16, 32, 64]),
        search("reduce.texture", r32f(log2))
            .over("rows", &[16, 32, 64])
            .over("columns", &[8, 16, 32, 64]),
    ]
}

fn sum_u32(log2: u32) -> Benchmark {
    buffer("sum_u32", log2, Reduce::sum(), random_bits::<u32>, twin::sum, None)
}

fn r32f(log2: u32) -> Benchmark {
    texture::<1>("r32f", TexelFormat::R32_FLOAT, log2, Reduce::sum::<f32>().texture())
}

fn buffer<T: Pod + Send + Sync, R: Pod + Debug + Send + Sync>(
    series: &'static str,
    log2: u32,
    reduce: ReduceBuilder<T, R>,
    make: fn(usize, u64) -> Vec<T>,
    twin: fn(&[T]) -> R,
    segment: Option<usize>,
) -> Benchmark {
    Benchmark::new(format!("reduce/{series}"), format!("2^{log2}"), move |gpu| {
        let input = make(1 << log2, 1);
        let (expected, cpu) =
            timed(|| Vec::from_iter(input.chunks(segment.unwrap_or(input.len())).map(twin)));
        let offsets =
            |step| gpu.upload(&Vec::from_iter((0..1u32 << log2).step_by(step).chain([1 << log2])));
        Ok(OfBuffer {
            reduce: reduce.clone(),
            source: gpu.upload(&input)?,
            offsets: segment.map(offsets).transpose()?,
            output: gpu.buffer(expected.len() as u64)?,
            for_cub: (series == "sum_u32").then_some(input),
            expected,
            cpu,
        })
    })
}

struct OfBuffer<T, R> {
    reduce: ReduceBuilder<T, R>,
    source: Buffer<T>,
    offsets: Option<Buffer<u32>>,
    output: Buffer<R>,
    expected: Vec<R>,
    cpu: Duration,
    for_cub: Option<Vec<T>>,
}

impl<T: Pod + Send + Sync, R: Pod + Debug + Send + Sync> Workload for OfBuffer<T, R> {
    fn items(&self) -> u64 {
        self.source.slice().len()
    }

    fn build(&self, gpu: &Gpu) -> Result<Built> {
        let (input, output) = (self.source.slice(), self.output.slice());
        let offsets = self.offsets.as_ref().map(Buffer::slice);
        let mut reduce = self.reduce.clone().max_len(input.len());
        if offsets.is_some() {
            reduce = reduce.max_segments(output.len());
        }
        let reduce = reduce.build(gpu.device())?;
        let scratch = gpu.scratch(reduce.scratch())?;
        Ok(Built {
            cost: match offsets {
                Some(_) => reduce.cost_of_segments(input.len(), output.len()),
                None => reduce.cost(input.len()),
            },
            scratch_bytes: reduce.scratch().size,
            record: Box::new(move |rec| match offsets {
                Some(offsets) => {
                    let segments = Len::Host(output.len());
                    reduce.record(
                        rec,
                        input,
                        output,
                        Segments::new(offsets).count(segments),
                        scratch.slice(),
                    )
                }
                None => reduce.record(rec, input, output, Len::Host(input.len()), scratch.slice()),
            }),
        })
    }

    fn cpu(&self) -> Option<Duration> {
        Some(self.cpu)
    }

    fn verify(&self, gpu: &Gpu) -> Result<()> {
        same("the result", &gpu.read(self.output.slice())?, &self.expected)?;
        Ok(gpu.write(self.output.slice(), &random_bits(self.expected.len(), 2))?)
    }

    fn peers(&self) -> Vec<PeerJob> {
        let job = |input: &Vec<T>| PeerJob {
            peer: "CUB",
            program: "cub_reduce",
            job: "reduce".into(),
            files: vec![("input", bytemuck::cast_slice(input).to_vec())],
        };
        self.for_cub.iter().map(job).collect()
    }
}

/// A square-ish texture of 2^log2 floats, in `N` channels.
fn texture<const N: usize>(
    series: &str,
    format: TexelFormat<f32>,
    log2: u32,
    reduce: TextureReduceBuilder<f32, impl Pod + Send + Sync>,
) -> Benchmark {
    Benchmark::new(format!("reduce/texture_{series}"), format!("2^{log2}"), move |gpu| {
        let (words, texels_log2) = (summable::<f32>(1 << log2, 1), log2 - N.ilog2());
        let size = [1 << texels_log2.div_ceil(2), 1 << (texels_log2 / 2)];
        let channel = |channel| words[channel..].iter().step_by(N).sum();
        let (expected, cpu) = timed(|| (0..N).map(channel).collect());
        Ok(OfTexture {
            reduce: reduce.clone(),
            image: gpu.upload_image(format, size, &words)?,
            output: gpu.buffer(1)?,
            expected,
            cpu,
        })
    })
}

struct OfTexture<R> {
    reduce: TextureReduceBuilder<f32, R>,
    image: Image<f32>,
    output: Buffer<R>,
    expected: Vec<f32>,
    cpu: Duration,
}

impl<R: Pod + Send + Sync> Workload for OfTexture<R> {
    fn items(&self) -> u64 {
        self.image.texture().size().into_iter().map(u64::from).product()
    }

    fn build(&self, gpu: &Gpu) -> Result<Built> {
        let (texture, output) = (self.image.texture(), self.output.slice());
        let reduce = self.reduce.clone().max_size(texture.size()).build(gpu.device())?;
        let (mut cost, scratch) = (reduce.cost(texture.size()), gpu.scratch(reduce.scratch())?);
        // The operation does not know the size of a texel.
        cost.data_bytes = self.items() * 4 * self.expected.len() as u64;
        Ok(Built {
            cost,
            scratch_bytes: reduce.scratch().size,
            record: Box::new(move |rec| reduce.record(rec, texture, output, scratch.slice())),
        })
    }

    fn cpu(&self) -> Option<Duration> {
        Some(self.cpu)
    }

    fn verify(&self, gpu: &Gpu) -> Result<()> {
        same("the sums", &gpu.read(self.output.slice().cast())?, &self.expected)?;
        Ok(gpu.write(self.output.slice(), &random_bits(1, 2))?)
    }
}
