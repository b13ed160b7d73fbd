//! When a convolution takes blocks, and what that saves.

use super::{LARGE, SMALLEST, traffic};
use crate::fft::convolution::{Convolution, ConvolutionBuilder, Mode};
use crate::fft::plan::planned::Plan;
use crate::fft::plan::target::Target;

fn plan_on<E>(target: &Target, builder: ConvolutionBuilder<E>) -> Plan {
    builder.check(target.binding_bytes).unwrap().0.plan(target).unwrap()
}

fn real(shape: &[u64], kernel: &[u64]) -> Plan {
    plan_on(&LARGE, Convolution::real::<f32>(shape, kernel))
}

fn has_blocks(plan: &Plan) -> bool {
    plan.passes.iter().any(|pass| pass.overlap.is_some())
}

#[test]
fn a_short_kernel_on_a_long_signal_takes_one_pass_and_no_scratch() {
    for target in [LARGE, SMALLEST] {
        for mode in [Mode::Full, Mode::Same, Mode::Valid] {
            let plan = plan_on(&target, Convolution::real::<f32>(&[1 << 20], &[53]).mode(mode));
            assert_eq!(
                (plan.cost(1).dispatches, plan.work_len + plan.spare_len + plan.split_len),
                (1, 0)
            );
            assert!(traffic(&plan) <= 9_000_000, "{plan}");
        }
    }
    assert_eq!(real(&[1 << 24], &[511]).trips(), 1);
    assert_eq!(plan_on(&LARGE, Convolution::complex::<f32>(&[1 << 20], &[2000])).trips(), 1);
}

#[test]
fn blocks_are_left_out_where_they_would_cost_more() {
    for (shape, kernel) in
        [(&[1 << 20][..], &[8000][..]), (&[1 << 20], &[1 << 16]), (&[1080, 1920], &[3, 3])]
    {
        assert!(!has_blocks(&real(shape, kernel)), "{shape:?} {kernel:?}");
    }
    assert!(!has_blocks(&plan_on(&LARGE, Convolution::complex::<f32>(&[1000], &[25]))));
}

#[test]
fn an_axis_with_one_tap_takes_no_pass() {
    for (shape, kernel) in [([2, 1 << 20], [1, 53]), ([1 << 20, 2], [53, 1]), ([64, 100], [1, 90])]
    {
        assert_eq!(real(&shape, &kernel).trips(), 1, "{shape:?} {kernel:?}");
    }
}

#[test]
fn the_long_axis_of_several_takes_blocks_wherever_it_lies() {
    for (shape, kernel) in [([30, 1 << 18], [3, 53]), ([1 << 18, 30], [53, 3])] {
        let plan = real(&shape, &kernel);
        assert!(plan.trips() == 3 && has_blocks(&plan), "{plan}");
    }
}
