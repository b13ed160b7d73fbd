//! Cosine and sine transforms.

use super::{APPLE, LARGE, SMALLEST, plan_on, refusal, traffic};
use crate::fft::description::Norm;
use crate::fft::kind::Kind::{self, Dct1, Dct2, Dct3, Dct4, Dst1, Dst2, Dst3, Dst4, Fourier};
use crate::fft::plan::radix::{is_smooth, smooth_numbers};
use crate::fft::plan::shape::MOST_IN_REGISTERS;
use crate::fft::plan::target::Target;
use crate::fft::transform::Fft;

const TYPES_2_TO_4: [Kind; 6] = [Dct2, Dct3, Dct4, Dst2, Dst3, Dst4];

#[test]
fn a_smooth_length_moves_each_real_once_with_a_transform_no_longer_than_the_data() {
    let lengths = (1..=8192).filter(|&len| is_smooth(len) && (len <= 4096 || len % 2 == 0));
    // A sine transform has its cosine's plan, so the two take turns.
    for (len, kinds) in lengths.zip(TYPES_2_TO_4.chunks(3).cycle()) {
        for &kind in kinds {
            let plan = plan_on(&LARGE, Fft::real_to_real::<f32>(&[len], kind));
            assert_eq!((plan.cost(1).dispatches, traffic(&plan)), (1, 8 * len), "{plan}");
            assert_eq!(plan.passes[0].tile.len, if len % 2 == 0 { len / 2 } else { len }, "{plan}");
        }
    }
}

#[test]
fn type_1_takes_half_of_its_period() {
    for half in smooth_numbers(7, 4096).into_iter().skip(1) {
        for (kind, len) in [(Dct1, half + 1), (Dst1, half - 1)] {
            let plan = plan_on(&LARGE, Fft::real_to_real::<f32>(&[len], kind));
            assert_eq!((plan.trips(), traffic(&plan), plan.passes[0].tile.len), (1, 8 * len, half));
        }
    }
}

#[test]
fn every_tile_fits_the_device_and_the_registers_of_an_apple_gpu() {
    for len in smooth_numbers(13, 20_000).into_iter().step_by(11).chain([37, 1009, 2018]) {
        for (kind, target) in
            [Dct3, Dct4].into_iter().flat_map(|kind| [(kind, APPLE), (kind, SMALLEST)])
        {
            for shape in [[20, len], [len, 20]] {
                let plan = plan_on(&target, Fft::real_to_real::<f32>(&shape, kind));
                for tile in plan.passes.iter().map(|pass| &pass.tile) {
                    let bytes = tile.slots * if tile.split { 4 } else { 8 };
                    assert!(bytes <= target.exchange_bytes(), "{plan}");
                    assert!(!(tile.split && tile.trig.real_delivery.is_some()), "{plan}");
                    let most =
                        if target.invocation_registers.is_some() { MOST_IN_REGISTERS } else { 40 };
                    assert!(tile.held() <= most, "{plan}");
                }
            }
        }
    }
}

#[test]
fn the_lengths_that_the_manual_promises_fit_their_bindings() {
    let target = Target { binding_bytes: 1 << 27, ..LARGE };
    for (kinds, most) in [(&TYPES_2_TO_4[..3], 1 << 24), (&[Dct1, Dst1], (1 << 23) - 1)] {
        for len in (most / 2 - 3..most).step_by(1_000_003).chain(most - 3..=most) {
            for &kind in kinds {
                let plan = plan_on(&target, Fft::real_to_real::<f32>(&[len], kind));
                assert!(plan.roots.len().max(plan.split_len) <= 1 << 24, "{len}:\n{plan}");
            }
        }
    }
}

#[test]
fn walls_beside_a_periodic_axis_add_no_trip_and_no_scratch() {
    let forward = plan_on(&LARGE, Fft::real_to_complex::<f32>(&[384, 512]).kind(0, Dct2));
    let back = plan_on(&LARGE, Fft::complex_to_real::<f32>(&[384, 512]).kind(0, Dct2));
    assert!(back.to_string().contains("axis 0, output (DCT-III) -> 192 points"), "{back}");
    for plan in [forward, back] {
        assert_eq!((plan.trips(), plan.work_len, plan.spare_len, plan.split_len), (2, 0, 0, 0));
    }
}

#[test]
fn a_kind_that_does_not_suit_its_axis_is_refused() {
    let dct = |shape: &[u64]| Fft::real_to_real::<f32>(shape, Dct2);
    for (message, reason) in [
        (refusal(dct(&[4, 1]).kind(1, Dct1).norm(Norm::Ortho)), "DCT-I needs at least 2"),
        (refusal(dct(&[4, 4]).kind(0, Fourier)), "axis 0 has the Fourier kind"),
        (refusal(dct(&[4]).kind(1, Dst2)), "no axis 1"),
        (refusal(dct(&[4, 4]).axes(&[1]).kind(0, Dst2)), "list it too"),
        (refusal(dct(&[1 << 28]).kind(0, Dct4)), "too many for the twiddles of a DCT-IV"),
        (refusal(Fft::real_to_complex::<f32>(&[4]).kind(0, Dct2)), "use real_to_real"),
    ] {
        assert!(message.contains(reason), "{message:?} lacks {reason:?}");
    }
}
