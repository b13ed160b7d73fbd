//! The inverse STFT.

use super::{LARGE, plan_on, refusal};
use crate::fft::layout::Layout;
use crate::fft::transform::Fft;

const HANN: [f32; 4] = [0.0, 0.5, 1.0, 0.5];

#[test]
fn frames_go_through_scratch_once() {
    let frames = Fft::complex_to_real::<f32>(&[4]).overlap_add(&HANN, 2).max_batch(100);
    let cost = plan_on(&LARGE, frames).cost(100);
    let (spectra, frames, signal) = (100 * 3 * 8, 100 * 4 * 4, 202 * 4);
    assert_eq!((cost.dispatches, cost.data_bytes), (2, spectra + 2 * frames + signal));
}

#[test]
fn what_cannot_be_inverted_or_added_is_refused() {
    let frames = |shape: &[u64]| Fft::complex_to_real::<f32>(shape).max_batch(9);
    let hann = |shape: &[u64], hop| frames(shape).overlap_add(&HANN, hop);
    let with = |window: [f64; 4], hop| frames(&[4]).overlap_add(&window, hop);
    for (message, reason) in [
        (refusal(hann(&[4], 4)), "sample 0 of a frame has no weight"),
        (refusal(with([1.0, 0.0, 1.0, 1e-6], 2)), "sample 1 of a frame has no weight"),
        (refusal(hann(&[4], 5)), "use one from 1 to 4"),
        (refusal(hann(&[4], 0)), "use one from 1 to 4"),
        (refusal(with([1.0, f64::NAN, 1.0, 1.0], 1)), "is NaN"),
        (refusal(with([1.0, 1e30, 1.0, 1.0], 1)), "too large to square in f32"),
        (refusal(hann(&[6], 2)), "holds 4 weights, but a frame has 6"),
        (refusal(hann(&[2, 4], 2)), "exactly one transformed axis"),
        (refusal(hann(&[4], 2).in_place()), "cannot be in place"),
        (refusal(hann(&[4], 2).max_batch(u64::MAX)), "for one binding"),
        (refusal(hann(&[4], 2).output(Layout::new(&[3], 2))), "2 samples apart have 6"),
        (refusal(hann(&[2, 4], 2).axes(&[1]).output(Layout::new(&[19, 1], 2))), "overlaps itself"),
        (refusal(Fft::real_to_complex::<f32>(&[4]).overlap_add(&HANN, 2)), "needs an inverse"),
    ] {
        assert!(message.contains(reason), "{message:?} lacks {reason:?}");
    }
}
