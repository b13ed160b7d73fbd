//! A lens's glare as a convolution.

use anyhow::{Context, Result};
use image::buffer::ConvertBuffer;
use image::{Rgb32FImage, Rgba32FImage};
use vkprim::fft::{Convolution, ConvolutionBuilder, Layout, Mode};
use vkprim::{Buffer, Gpu, Image, Len, Slice, TexelFormat};

include!(concat!(env!("OUT_DIR"), "/bloom.rs"));

pub const KERNEL_SIDE: u64 = 257;
/// The part of the light that is scattered.
const SCATTERED: f32 = 0.04;

/// A sharp core, a halo, and the six spikes of a hexagonal aperture. It sums to 1.
pub fn kernel() -> Vec<f32> {
    let radius = (KERNEL_SIDE / 2) as f32;
    let glare = |index: u64| {
        let (x, y) = ((index % KERNEL_SIDE) as f32 - radius, (index / KERNEL_SIDE) as f32 - radius);
        let distance = x.hypot(y);
        let spike = |degrees: f32| {
            let (sin, cos) = degrees.to_radians().sin_cos();
            (-(x * sin - y * cos).powi(2)).exp() / (1.0 + distance).powi(2)
        };
        let halo = 0.5 / (1.0 + distance).powi(3);
        (halo + spike(15.0) + spike(75.0) + spike(135.0)) * (1.0 - distance / radius).max(0.0)
    };
    let mut taps: Vec<f32> = (0..KERNEL_SIDE * KERNEL_SIDE).map(glare).collect();
    let scale = SCATTERED / taps.iter().sum::<f32>();
    taps.iter_mut().for_each(|tap| *tap *= scale);
    taps[(KERNEL_SIDE * KERNEL_SIDE / 2) as usize] += 1.0 - SCATTERED;
    taps
}

/// A renderer has this already.
pub fn texture_of(gpu: &Gpu, picture: &Rgb32FImage) -> Result<Image<f32>> {
    let (size, texels): (_, Rgba32FImage) = (picture.dimensions().into(), picture.convert());
    Ok(gpu.upload_image(TexelFormat::RGBA32_FLOAT, size, texels.as_raw())?)
}

/// The picture with glare, and the plan that made it. The first pass reads the texture.
pub fn in_colour(gpu: &Gpu, picture: &Image<f32>) -> Result<(Rgb32FImage, String)> {
    // The three channels are a batch. Laid out like this, those of a texel are read together.
    let size @ [width, height] = picture.texture().size();
    let interleaved = Layout::new(&[3 * u64::from(width), 3], 1);
    let builder = describe(size).max_batch(3).input(interleaved.clone()).output(interleaved);
    // SAFETY: the operator has no loops, and each item is one of a texel's channels.
    let Prepared { glare, spectrum, scratch, _tables } =
        prepare(gpu, unsafe { builder.custom(channels::OPERATOR) })?;

    let output = gpu.buffer(3 * u64::from(width) * u64::from(height))?;
    gpu.run(|rec| {
        let (glare, no_input) = (glare.using(picture.texture()), Slice::default());
        glare.record(rec, no_input, spectrum.slice(), output.slice(), Len::Host(3), scratch.slice())
    })?;
    let bloomed = Rgb32FImage::from_raw(width, height, gpu.read(output.slice())?);
    Ok((bloomed.context("the result has the wrong size")?, glare.plan().to_string()))
}

/// The same of its luminance alone. The last pass writes a storage image.
pub fn in_grey(gpu: &Gpu, picture: &Image<f32>) -> Result<(Rgb32FImage, String)> {
    const FORMAT: TexelFormat<f32> = TexelFormat::R32_FLOAT;
    let size @ [width, height] = picture.texture().size();
    // SAFETY: the operator has no loops or arrays.
    let builder = unsafe { describe(size).custom(luminance::OPERATOR) };
    let Prepared { glare, spectrum, scratch, _tables } =
        prepare(gpu, builder.image_format(FORMAT))?;

    let image = gpu.storage_image(FORMAT, size, 1)?;
    gpu.run(|rec| {
        let (glare, none) =
            (glare.using(picture.texture()).using(image.levels()[0]), Slice::default());
        glare.record(rec, none, spectrum.slice(), none, Len::Host(1), scratch.slice())
    })?;
    let grey = gpu.read_level::<f32>(&image, 0)?.into_iter().flat_map(|light| [light; 3]);
    let bloomed = Rgb32FImage::from_raw(width, height, grey.collect());
    Ok((bloomed.context("the result has the wrong size")?, glare.plan().to_string()))
}

fn describe([width, height]: [u32; 2]) -> ConvolutionBuilder<f32> {
    Convolution::real(&[height.into(), width.into()], &[KERNEL_SIDE; 2]).mode(Mode::Same)
}

/// What is made once, and serves every frame.
struct Prepared<O> {
    glare: Convolution<f32, (), O>,
    spectrum: Buffer<u8>,
    scratch: Buffer<u8>,
    _tables: Buffer<u8>,
}

fn prepare<O>(gpu: &Gpu, builder: ConvolutionBuilder<f32, (), O>) -> Result<Prepared<O>> {
    let (glare, _tables) = gpu.initialize(&builder.build(gpu.device())?)?;
    let (scratch, spectrum) = (gpu.scratch(glare.scratch())?, gpu.scratch(glare.spectrum())?);
    let kernel = gpu.upload(&kernel())?;
    gpu.run(|rec| glare.record_spectrum(rec, kernel.slice(), spectrum.slice(), scratch.slice()))?;
    Ok(Prepared { glare, spectrum, scratch, _tables })
}
