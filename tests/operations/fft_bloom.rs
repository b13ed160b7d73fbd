//! The bloom example against direct convolution.

#[path = "../../examples/bloom/glare.rs"]
mod glare;

use glare::KERNEL_SIDE;
use vkprim::Gpu;
use vkprim_suite::fft::twin::{Complex64, convolution_at, relative_error};

#[test]
fn bloom_matches_direct_convolution_at_the_sun_and_in_the_corners() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/data/rooitou_park_1k.hdr");
    let picture = image::open(path).unwrap().into_rgb32f();
    let gpu = Gpu::builder().validation(true).build().unwrap();
    let (bloomed, _) = glare::bloom(&gpu, &picture).unwrap();

    let kernel: Vec<Complex64> = glare::kernel().iter().map(|&tap| f64::from(tap).into()).collect();
    for channel in 0..3 {
        let light: Vec<Complex64> =
            picture.pixels().map(|pixel| f64::from(pixel[channel]).into()).collect();
        let crop = |left: u32, top: u32| -> (Vec<Complex64>, Vec<Complex64>) {
            let pixel = |index: u32| {
                let (x, y) = (left + index % 12, top + index / 12);
                let at = [y, x].map(|index| u64::from(index) + KERNEL_SIDE / 2);
                let direct = convolution_at(&light, &[512, 1024], &kernel, &[KERNEL_SIDE; 2], &at);
                (Complex64::from(f64::from(bloomed[(x, y)][channel])), direct)
            };
            (0..12 * 12).map(pixel).unzip()
        };
        let (got, direct) = crop(608, 220);
        let error = relative_error(&got, &direct);
        assert!(error <= 5e-7, "at the sun, channel {channel}: {error:e}");
        // The sun is a million times brighter than the ground, and its rounding errors reach there.
        for (left, top) in [(0, 0), (1012, 500)] {
            let (got, direct) = crop(left, top);
            let error = relative_error(&got, &direct);
            assert!(error <= 1e-3, "at {left}, {top}, channel {channel}: {error:e}");
        }
    }
}
