use super::*;

fn gpu() -> Gpu {
    Gpu::builder().validation(true).build().unwrap()
}

fn park() -> Rgba32FImage {
    image::open(PARK).unwrap().into_rgba32f()
}

#[track_caller]
fn assert_close(got: f32, expected: f64, within: f64) {
    assert!((f64::from(got) / expected - 1.0).abs() < within, "{got} is not {expected}");
}

#[test]
fn the_park_has_the_values_that_a_cpu_finds_in_f64() {
    let Frame { luminance: y, histogram, exposure, picture } = render(&gpu(), &park()).unwrap();
    assert_eq!((y.count, y.brightest_at), (1024 * 512, [614, 226]));
    assert_close(y.darkest, 0.00526017, 1e-6);
    assert_close(y.brightest, 64_889.75, 1e-6);
    assert_close(y.sum / y.count as f32, 0.523692067, 2e-6);
    assert_close(y.log2_sum / y.count as f32, -3.067165804, 2e-6);

    let bin = |y: f32| ((y.log2() - LOWEST_STOP) / STOPS_PER_BIN) as usize;
    assert_eq!(histogram.iter().sum::<u32>(), y.count);
    assert_eq!(histogram.iter().position(|&count| count > 0), Some(bin(0.00526017)));
    assert_eq!(histogram.iter().rposition(|&count| count > 0), Some(bin(64_889.75)));
    assert_close(mean_stop(&histogram), -3.067165804, 1e-3);

    // Within half a stop of what the untrimmed mean gives.
    assert_close(exposure, 0.18 * 3.067165804f64.exp2(), 0.3);
    assert_eq!(picture.get_pixel(614, 226).0, [255; 4]);
    let green = picture.pixels().map(|pixel| u32::from(pixel[1])).sum::<u32>() / y.count;
    assert!((90..140).contains(&green), "the picture's mean green is {green}");
}

#[test]
fn one_odd_texel_makes_no_jump_in_exposure() {
    let (gpu, mut scene) = (gpu(), park());
    let usual = render(&gpu, &scene).unwrap().exposure;
    for odd in [0.0, f32::INFINITY, f32::NAN] {
        scene.put_pixel(9, 9, [odd; 4].into());
        let frame = render(&gpu, &scene).unwrap();
        assert_close(frame.exposure, usual.into(), 1e-4);
        assert_close(frame.luminance.log2_sum / frame.luminance.count as f32, -3.067165804, 1e-4);
    }
    let black = render(&gpu, &Rgba32FImage::new(1, 1)).unwrap();
    assert_close(black.luminance.log2_sum, LOWEST_STOP.into(), 1e-6);
    assert!(black.exposure.is_finite());
    assert_eq!(black.picture.into_raw(), [0, 0, 0, 255]);
}
