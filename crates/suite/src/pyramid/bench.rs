//! Benchmarks and tuning of the pyramids, and the chain of blits that they are held against.

use std::time::Duration;

use anyhow::Result;
use fastrand::Rng;
use vkprim::{Device, Gpu, Image, ProfileEntry, testing};

use super::texels::{Format, R32F, RGBA16F};
use super::twin::Fold;
use crate::bench::{Benchmark, Built, Search, Workload, timed};

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Pyramid,
    Blits,
}

fn sizes(device: &Device) -> [[u32; 2]; 2] {
    if device.info().software { [[480, 270], [960, 540]] } else { [[1920, 1080], [3840, 2160]] }
}

pub fn benchmarks(device: &Device) -> Vec<Benchmark> {
    let series = [
        ("max_r32f", Fold::Max, R32F, Method::Pyramid),
        ("mean_rgba16f", Fold::Mean, RGBA16F, Method::Pyramid),
        ("blits_rgba16f", Fold::Mean, RGBA16F, Method::Blits),
    ];
    series
        .into_iter()
        .flat_map(|series| sizes(device).map(|size| benchmark(series, size)))
        .collect()
}

pub fn searches(device: &Device) -> Vec<Search> {
    let mean = benchmark(("mean_rgba16f", Fold::Mean, RGBA16F, Method::Pyramid), sizes(device)[1]);
    let search = Search::new(ProfileEntry::new("pyramid"), mean);
    vec![search.over("levels", &[4, 5, 6]).over("workgroup", &[64, 128, 256])]
}

/// Each makes all mip levels of an image from its first.
fn benchmark(
    (series, fold, format, method): (&str, Fold, Format, Method),
    size @ [width, height]: [u32; 2],
) -> Benchmark {
    Benchmark::new(format!("pyramid/{series}"), format!("{width}x{height}"), move |gpu| {
        let image = gpu.storage_image(format.format, size, width.max(height).ilog2() + 1)?;
        // As f16 or as the upper half of an f32, these are from 2^-7 to 1.
        const BELOW_ONE: std::ops::Range<u16> = 0x2000..0x3c00;
        let (mut rng, halves) = (Rng::with_seed(1), if format.channels() == 1 { 2 } else { 4 });
        let first = Vec::from_iter((0..halves * width * height).map(|_| rng.u16(BELOW_ONE)));
        gpu.write_level(&image, 0, &first)?;
        let channels =
            (0..format.channels()).map(|c| format.decode(bytemuck::cast_slice(&first), c));
        let channels = Vec::from_iter(channels);
        let (expected, cpu) =
            timed(|| channels.into_iter().map(|channel| fold.levels(channel, size)).collect());
        Ok(Mips { fold, format, method, image, texel_bytes: 2 * u64::from(halves), expected, cpu })
    })
}

struct Mips {
    fold: Fold,
    format: Format,
    method: Method,
    image: Image<f32>,
    texel_bytes: u64,
    /// Each channel's levels.
    expected: Vec<Vec<Vec<f32>>>,
    cpu: Duration,
}

impl Mips {
    fn bytes_of(&self, level: usize) -> u64 {
        self.expected[0][level].len() as u64 * self.texel_bytes
    }
}

impl Workload for Mips {
    fn items(&self) -> u64 {
        self.expected[0][0].len() as u64
    }

    fn build(&self, gpu: &Gpu) -> Result<Built> {
        let (image, size) = (self.image.clone(), self.image.texture().size());
        let top = image.levels().len() - 1;
        if self.method == Method::Blits {
            let (gpu, mut cost) = (gpu.clone(), vkprim::Cost::default());
            cost.data_bytes = (0..top).map(|at| self.bytes_of(at) + self.bytes_of(at + 1)).sum();
            // SAFETY: benchmarks are recorded on the device of their inputs, and in no chain.
            let record = move |rec: &mut vkprim::Recorder| unsafe {
                testing::blit_levels(&gpu, rec, &image)
            };
            return Ok(Built { cost, scratch_bytes: 0, record: Box::new(record) });
        }
        let pyramid = self.fold.builder(self.format.format).max_size(size).build(gpu.device())?;
        let mut cost = pyramid.cost(size, top as u32);
        // The operation does not know the size of the source's texels.
        cost.data_bytes = (0..=top).map(|level| self.bytes_of(level)).sum();
        Built::new(gpu, cost, pyramid.scratch(), move |rec, scratch| {
            pyramid.record(rec, image.texture(), &image.levels()[1..], scratch)
        })
    }

    fn verify(&self, gpu: &Gpu) -> Result<()> {
        // A blit rounds at every level, and drops texels of an odd size, so only its first counts.
        let end = if self.method == Method::Blits { 2 } else { self.image.levels().len() };
        let expected = Vec::from_iter(self.expected.iter().map(|levels| &levels[1..]));
        let format =
            if self.method == Method::Blits { self.format.filtered() } else { self.format };
        format.check(gpu, &self.image, 1..end, self.fold, &expected)?;
        let spoil = |level| {
            gpu.write_level(&self.image, level as u32, &vec![0u8; self.bytes_of(level) as usize])
        };
        Ok((1..end).try_for_each(spoil)?)
    }

    fn cpu(&self) -> Option<Duration> {
        Some(self.cpu)
    }
}
