//! Bloom against direct convolution.

use image::{Rgb, Rgb32FImage};
use vkprim::Gpu;
use vkprim_suite::fft::twin::{Complex64, convolution_at, relative_error};

use crate::glare::{self, KERNEL_SIDE};

#[test]
fn bloom_matches_direct_convolution_at_the_sun_and_in_the_corners() {
    let picture = image::open(crate::PHOTOGRAPH).unwrap().into_rgb32f();
    let gpu = Gpu::builder().validation(true).build().unwrap();
    let texture = glare::texture_of(&gpu, &picture).unwrap();
    let channel = |picture: &Rgb32FImage, weights: [f64; 3]| -> Vec<Complex64> {
        let light =
            |pixel: &Rgb<f32>| (0..3).map(|at| weights[at] * f64::from(pixel[at])).sum::<f64>();
        picture.pixels().map(|pixel| light(pixel).into()).collect()
    };

    let (bloomed, plan) = glare::in_colour(&gpu, &texture).unwrap();
    assert!(plan.contains("pass 1: axis 1, operator") && plan.contains("trips: 3"), "{plan}");
    for weights in [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]] {
        compare(&channel(&bloomed, weights), &channel(&picture, weights));
    }
    let (bloomed, plan) = glare::in_grey(&gpu, &texture).unwrap();
    assert!(plan.contains("-> operator") && plan.contains("trips: 3"), "{plan}");
    compare(&channel(&bloomed, [1.0, 0.0, 0.0]), &channel(&picture, [0.2126, 0.7152, 0.0722]));
}

#[track_caller]
fn compare(bloomed: &[Complex64], light: &[Complex64]) {
    const SHAPE: [u64; 2] = [512, 1024];
    let kernel: Vec<Complex64> = glare::kernel().iter().map(|&tap| f64::from(tap).into()).collect();
    // The sun is a million times brighter than the ground, and its rounding errors reach there.
    for (left, top, bound) in [(608, 220, 5e-7), (0, 0, 1e-3), (1012, 500, 1e-3)] {
        let pixel = |index: u64| {
            let (x, y) = (left + index % 12, top + index / 12);
            let at = [y, x].map(|index| index + KERNEL_SIDE / 2);
            let direct = convolution_at(light, &SHAPE, &kernel, &[KERNEL_SIDE; 2], &at);
            (bloomed[(y * SHAPE[1] + x) as usize], direct)
        };
        let (got, direct): (Vec<_>, Vec<_>) = (0..12 * 12).map(pixel).unzip();
        let error = relative_error(&got, &direct);
        assert!(error <= bound, "at {left}, {top}: {error:e}");
    }
}
