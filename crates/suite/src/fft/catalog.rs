//! The forms that are built with no inputs, to see what compilers make of them.

use vkprim::fft::{Convolution, Fft, FftBuilder, Kind};
use vkprim::{F16, TexelFormat};

use super::stft::hann;
use crate::hardware::catalog::{Entry, Needs, entry};
use crate::operators::pictured;

pub fn catalog() -> Vec<Entry> {
    fn of<I: 'static, O: 'static>(
        name: &str,
        describe: fn(&[u64]) -> FftBuilder<I, O>,
        shape: &'static [u64],
    ) -> Entry {
        entry(format!("fft/{name}/{shape:?}"), move |device, len| {
            let batch = (len / shape.iter().product::<u64>()).max(1);
            let built = describe(shape).max_batch(batch).build(device)?;
            Ok(Needs { cost: built.plan().cost(batch), scratch_bytes: built.scratch().size })
        })
    }
    const SHAPES: [&[u64]; 24] = [
        &[64],
        &[256],
        &[1000],
        &[1024],
        &[1080],
        &[1920],
        &[3125],
        &[4096],
        &[8192],
        &[1 << 16],
        &[1 << 20],
        &[1080, 1920],
        &[64, 64, 64],
        &[17],
        &[31],
        &[1088],
        &[29 * 31],
        &[4 * 31 * 31],
        &[127],
        &[1009],
        &[3313],
        &[4093],
        &[65_537],
        &[1_000_003],
    ];
    let mut all = Vec::from(SHAPES.map(|shape| of("complex", Fft::complex::<f32>, shape)));
    all.extend([
        of("columns", |shape| Fft::complex::<f32>(shape).axes(&[0]), &[1350, 64]),
        of("columns", |shape| Fft::complex::<f32>(shape).axes(&[0]), &[36 * 31, 64]),
        of("real", Fft::real_to_complex::<f32>, &[1080, 1920]),
        of("real-inverse", Fft::complex_to_real::<f32>, &[1080, 1920]),
        of("f64", Fft::complex::<f64>, &[1024]),
        of("f64", Fft::complex::<f64>, &[1 << 16]),
        of("f64", Fft::complex::<f64>, &[1009]),
        of("f16", Fft::complex::<F16>, &[1024]),
        of("f16-real-inverse", Fft::complex_to_real::<F16>, &[1125]),
        entry("fft/operator", |device, _| {
            let blur = Convolution::real::<f32>(&[1080, 1920], &[65, 65]).max_batch(3);
            // SAFETY: it is never run.
            let blur = unsafe { blur.custom(pictured::OPERATOR) };
            let built = blur.image_format(TexelFormat::RGBA16_FLOAT).build(device)?;
            Ok(Needs { cost: built.plan().cost(3), scratch_bytes: built.scratch().size })
        }),
        entry("fft/convolution", |device, len| {
            let batch = (len >> 19).max(1);
            let built =
                Convolution::real::<f32>(&[512, 1024], &[65, 65]).max_batch(batch).build(device)?;
            Ok(Needs { cost: built.plan().cost(batch), scratch_bytes: built.scratch().size })
        }),
    ]);

    let dct = |shape: &[u64]| Fft::real_to_real::<f32>(shape, Kind::Dct2);
    let inverse_dct = |shape: &[u64]| Fft::real_to_real::<f32>(shape, Kind::Dct2).inverse();
    all.extend(
        [&[8, 8][..], &[1000], &[4096], &[1024, 1024], &[2018]].map(|shape| of("dct2", dct, shape)),
    );
    all.extend(
        [&[1125][..], &[4096], &[1024, 1024], &[1 << 20]]
            .map(|shape| of("dct3", inverse_dct, shape)),
    );
    all.extend([
        of("dct1", |shape| Fft::real_to_real::<f32>(shape, Kind::Dct1), &[1025]),
        of("dct4", |shape| Fft::real_to_real::<f32>(shape, Kind::Dct4), &[2048]),
        of("dst4", |shape| Fft::real_to_real::<f32>(shape, Kind::Dst4), &[1125]),
        of("four-axes", Fft::complex::<f32>, &[8, 16, 16, 64]),
        of(
            "inverse-stft",
            |shape| Fft::complex_to_real::<f32>(shape).overlap_add(&hann(400), 160),
            &[400],
        ),
    ]);
    all.extend([53, 511].map(|taps| {
        entry(format!("fft/filter/{taps}-taps"), move |device, len| {
            let built = Convolution::real::<f32>(&[len], &[taps]).build(device)?;
            Ok(Needs { cost: built.plan().cost(1), scratch_bytes: built.scratch().size })
        })
    }));
    all
}
