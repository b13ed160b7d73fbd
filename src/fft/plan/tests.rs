//! What plans promise, without a GPU.

mod blocks;
mod frames;
mod trig;

use super::planned::Plan;
use super::radix::{is_smooth, smooth_numbers};
use super::shape::MOST_IN_REGISTERS;
use super::target::Target;
use super::tuning::FftTuning;
use super::view::Place;
use crate::fft::builder::FftBuilder;
use crate::fft::convolution::{Convolution, Mode};
use crate::fft::layout::Layout;
use crate::fft::transform::Fft;

const LARGE: Target = Target {
    shared_bytes: 48 << 10,
    max_invocations: 1024,
    binding_bytes: u32::MAX as u64,
    invocation_registers: None,
    workgroup_registers: None,
    real_bytes: 4,
    tuning: FftTuning::DEFAULT,
};
const SMALLEST: Target = Target { shared_bytes: 16 << 10, max_invocations: 128, ..LARGE };
const APPLE: Target = Target { shared_bytes: 32 << 10, invocation_registers: Some(128), ..LARGE };
const ADRENO: Target =
    Target { invocation_registers: Some(192), workgroup_registers: Some(48 << 10), ..APPLE };

fn plan_on<I, O>(target: &Target, builder: FftBuilder<I, O>) -> Plan {
    builder.described.check(target.binding_bytes).unwrap().0.plan(target).unwrap()
}

fn complex(shape: &[u64]) -> Plan {
    plan_on(&LARGE, Fft::complex::<f32>(shape))
}

fn traffic(plan: &Plan) -> u64 {
    plan.passes.iter().map(|pass| plan.item_bytes(pass)).sum()
}

fn refusal<I, O>(builder: FftBuilder<I, O>) -> String {
    let planned = builder
        .described
        .check(1 << 27)
        .and_then(|checked| checked.0.plan(&Target { binding_bytes: 1 << 27, ..LARGE }));
    planned.unwrap_err().to_string()
}

#[test]
fn smooth_lengths_to_4096_and_all_lengths_to_2048_take_one_trip() {
    for len in (1..=4096).filter(|&len| len <= 2048 || is_smooth(len)) {
        let plan = complex(&[len]);
        assert_eq!((plan.trips(), traffic(&plan), plan.split_len), (1, 16 * len, 0), "{len}");
        assert_eq!(plan.filters.is_empty(), is_smooth(len), "{len}");
    }
}

#[test]
fn smooth_lengths_to_2_to_the_20_take_at_most_two_trips() {
    for len in smooth_numbers(13, 1 << 20).into_iter().filter(|&len| len > 4096) {
        let plan = complex(&[len]);
        assert!(plan.trips() <= 2 && plan.filters.is_empty(), "{len}:\n{plan}");
    }
}

#[test]
fn factors_from_17_to_31_need_no_bluestein() {
    let has_one = |len: &u64| [17, 19, 23, 29, 31].iter().any(|&prime| len.is_multiple_of(prime));
    let lengths = Vec::from_iter(smooth_numbers(31, 1 << 20).into_iter().filter(has_one));
    for &len in lengths.iter().step_by(23) {
        let plan = complex(&[len]);
        assert!(plan.trips() <= 2 && plan.filters.is_empty(), "{len}:\n{plan}");
    }
    let frame = plan_on(&LARGE, Fft::real_to_complex::<f32>(&[1088, 1920]));
    assert!(frame.trips() == 2 && frame.filters.is_empty(), "{frame}");
}

#[test]
fn a_plain_pass_makes_at_most_two_and_a_half_accesses_a_point() {
    let accesses = |twiddle_step, len: u64| {
        let target = Target { tuning: FftTuning { twiddle_step, ..FftTuning::DEFAULT }, ..LARGE };
        let cost = plan_on(&target, Fft::complex::<f32>(&[len])).cost(1);
        (cost.data_bytes + cost.status_bytes) as f64 / (8 * len) as f64
    };
    for len in (256..=4096).filter(|&len| is_smooth(len)) {
        assert!(accesses(0, len) <= 2.5, "{len} makes {}", accesses(0, len));
        assert!(
            accesses(0, len) < accesses(4, len) && accesses(4, len) < accesses(1, len),
            "{len}"
        );
    }
}

#[test]
fn a_tuning_can_keep_the_cheapest_shape() {
    let radices = |tuning| {
        let plan = plan_on(&Target { tuning, ..LARGE }, Fft::complex::<f32>(&[3125]));
        Vec::from_iter(plan.passes[0].tile.stages.iter().map(|stage| stage.radix))
    };
    assert_eq!(radices(FftTuning::DEFAULT), [25, 5, 25]);
    assert_eq!(radices(FftTuning { twiddle_step: 4, ..FftTuning::DEFAULT }), [5; 5]);
    assert_eq!(radices(FftTuning { max_radix: 8, ..FftTuning::DEFAULT }), [5; 5]);
}

#[test]
fn a_reshaped_tile_spends_little_on_padding() {
    let plan = complex(&[441]);
    let tile = &plan.passes[0].tile;
    assert!(tile.stages.len() == 2 && 4 * tile.slots <= 5 * tile.lines * tile.len, "{plan}");
}

#[test]
fn long_bluestein_takes_three_trips() {
    for len in [8191, 65_537, 100_003, 1_000_003, 16_777_213] {
        assert_eq!(complex(&[len]).trips(), 3, "{len}");
    }
}

#[test]
fn every_length_that_a_binding_holds_has_a_plan() {
    for (target, most) in
        [(LARGE, 1 << 24), (SMALLEST, 1 << 24), (Target { real_bytes: 8, ..SMALLEST }, 1 << 23)]
    {
        let target = Target { binding_bytes: 1 << 27, ..target };
        for len in (most / 2 - 3..most).step_by(300_007).chain(most - 3..=most) {
            for plan in [
                plan_on(&target, Fft::complex::<f32>(&[len])),
                plan_on(&target, Fft::real_to_complex::<f32>(&[len])),
                plan_on(&target, Fft::complex_to_real::<f32>(&[len])),
            ] {
                assert!(plan.roots.len().max(plan.split_len) <= most, "{len}:\n{plan}");
            }
        }
    }
}

#[test]
fn a_seam_adds_no_trip_and_no_traffic() {
    let describe = || Fft::complex::<f32>(&[1_000_003]).max_batch(16);
    let seamed = plan_on(&Target { binding_bytes: 1 << 27, ..LARGE }, describe());
    let whole = plan_on(&LARGE, describe());
    assert_eq!((seamed.passes.len(), seamed.trips(), whole.passes.len()), (4, 3, 3));
    assert_eq!(seamed.cost(1).data_bytes, whole.cost(1).data_bytes);
    assert_eq!(seamed.cost(1).status_bytes, whole.cost(1).status_bytes);
}

#[test]
fn a_full_hd_image_takes_one_trip_for_each_axis() {
    assert_eq!(complex(&[1080, 1920]).trips(), 2);
    assert_eq!(plan_on(&LARGE, Fft::real_to_complex::<f32>(&[1080, 1920])).trips(), 2);
    assert_eq!(plan_on(&LARGE, Fft::complex_to_real::<f32>(&[1080, 1920])).trips(), 2);
}

#[test]
fn no_power_of_two_pays_for_bluestein_even_under_the_smallest_limits() {
    for (real_bytes, most) in [(4, 28), (8, 27)] {
        for bits in 0..=most {
            let plan =
                plan_on(&Target { real_bytes, ..SMALLEST }, Fft::complex::<f32>(&[1 << bits]));
            assert!(plan.filters.is_empty(), "2^{bits}");
        }
    }
}

#[test]
fn real_transforms_move_about_half_as_much() {
    for len in [256, 1001, 1018, 1021, 59_049, 1 << 20] {
        let whole = traffic(&complex(&[len])) as f64;
        let forward = plan_on(&LARGE, Fft::real_to_complex::<f32>(&[len]));
        let inverse = plan_on(&LARGE, Fft::complex_to_real::<f32>(&[len]));
        assert!(traffic(&forward).max(traffic(&inverse)) as f64 <= 0.52 * whole, "{len}");
    }
}

#[test]
fn every_tile_fits_the_device() {
    let lengths = (1..300)
        .chain((300..40_000).step_by(397))
        .chain(smooth_numbers(13, 20_000).into_iter().step_by(7));
    for len in lengths {
        for target in [LARGE, SMALLEST, Target { real_bytes: 8, ..SMALLEST }] {
            let columns = plan_on(&target, Fft::complex::<f32>(&[len, 20]).axes(&[0]));
            let real = plan_on(&target, Fft::real_to_complex::<f32>(&[len]));
            for plan in [columns, real] {
                for pass in
                    plan.passes.iter().chain(plan.filters.iter().flat_map(|filter| &filter.passes))
                {
                    let tile = &pass.tile;
                    let bytes = tile.slots * target.real_bytes * if tile.split { 1 } else { 2 };
                    assert!(bytes <= target.exchange_bytes(), "{len}:\n{plan}");
                    assert!(
                        tile.invocations <= target.max_invocations && tile.held() <= 40,
                        "{len}:\n{plan}"
                    );
                }
            }
        }
    }
}

#[test]
fn default_tiles_stay_in_the_registers_of_an_apple_gpu() {
    // Every pass has one of these lengths, or half of one.
    for len in smooth_numbers(13, 2 * APPLE.longest_line()) {
        for plan in [
            plan_on(&APPLE, Fft::complex::<f32>(&[len])),
            plan_on(&APPLE, Fft::complex::<f32>(&[len, 64]).axes(&[0])),
            plan_on(&APPLE, Fft::real_to_complex::<f32>(&[len])),
        ] {
            let held = plan.passes.iter().map(|pass| pass.tile.held()).max();
            assert!(held <= Some(MOST_IN_REGISTERS), "{len} holds {held:?}:\n{plan}");
        }
    }
}

#[test]
fn only_tiles_that_could_spill_save_registers() {
    let saves = |target: &Target, len| {
        let plan = plan_on(target, Fft::complex::<f32>(&[len]));
        plan.passes.iter().any(|pass| pass.tile.saves_registers)
    };
    for len in [29, 31, 3313, 3844] {
        assert!(saves(&APPLE, len) && saves(&ADRENO, len) && !saves(&LARGE, len), "{len}");
    }
    for len in (0..=20).map(|bits| 1 << bits).chain([1000, 1009, 1080, 1920]) {
        assert!(!saves(&APPLE, len) && !saves(&ADRENO, len), "{len}");
    }
}

#[test]
fn a_tile_that_needs_many_registers_takes_a_workgroup_that_gets_them() {
    let invocations = |target: &Target, len| {
        let plan = plan_on(target, Fft::complex::<f32>(&[len]));
        plan.passes[0].tile.invocations
    };
    for len in [3313, 6912, 7500] {
        assert!(invocations(&APPLE, len) > 256 && invocations(&ADRENO, len) <= 256, "{len}");
    }
}

#[test]
fn only_in_place_plans_write_their_input() {
    for shape in [&[6144][..], &[30, 20, 10], &[70_000, 9], &[1208, 4]] {
        let plan = plan_on(&LARGE, Fft::complex_to_real::<f32>(shape));
        assert!(plan.passes.iter().all(|pass| pass.target.view.place != Place::Input), "{plan}");
    }
}

#[test]
fn a_convolution_stores_no_padding_and_no_product() {
    let builder = Convolution::real::<f32>(&[512, 1024], &[257, 257]).mode(Mode::Same);
    let plan = builder.check(LARGE.binding_bytes).unwrap().0.plan(&LARGE).unwrap();
    assert_eq!(plan.trips(), 3);
    // The only stored data is a half spectrum for each of the image's own rows.
    let columns = plan.passes[0].target.end;
    assert_eq!(traffic(&plan), 2 * 4 * 512 * 1024 + 4 * 8 * 512 * columns);
    assert_eq!(plan.work_len, 512 * columns.next_multiple_of(16));
}

#[test]
fn a_plan_prints_its_passes_scratch_and_traffic() {
    let text = complex(&[65_536]).to_string();
    for part in [
        "pass 1: axis 0, input -> 256 points (16 x 16) -> twiddle -> scratch",
        "pass 2",
        "traffic: 2097152 bytes",
        "scratch data: 524288 bytes",
    ] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn a_bad_description_is_refused_with_its_reason() {
    let fft = |shape: &[u64]| Fft::complex::<f32>(shape);
    let real = |shape: &[u64]| Fft::real_to_complex::<f32>(shape).in_place();
    for (message, reason) in [
        (refusal(fft(&[])), "must have 1 to 4"),
        (refusal(fft(&[2; 5])), "must have 1 to 4"),
        (refusal(fft(&[4, 0])), "axis of length 0"),
        (refusal(fft(&[u64::MAX; 3])), "more than the 2^30"),
        (refusal(fft(&[4]).axes(&[])), "at least one"),
        (refusal(fft(&[4]).axes(&[1])), "no axis 1"),
        (refusal(fft(&[4, 4]).axes(&[1, 1])), "listed twice"),
        (refusal(fft(&[4, 4]).input(Layout::new(&[1], 16))), "1 strides but the shape has 2"),
        (refusal(fft(&[4]).max_batch(u64::MAX)), "for one binding"),
        (refusal(fft(&[4]).input(Layout::new(&[u64::MAX], 4))), "for one binding"),
        (refusal(fft(&[(1 << 24) + 1])), "for one binding"),
        (refusal(fft(&[4]).output(Layout::new(&[0], 4))), "overlaps itself"),
        (refusal(fft(&[4]).max_batch(2).output(Layout::new(&[1], 3))), "lie at index 3"),
        (refusal(fft(&[4]).max_batch(3).output(Layout::new(&[2], 1))), "overlaps itself"),
        (refusal(fft(&[4]).max_batch(2).input(Layout::new(&[1], 2)).in_place()), "overlaps itself"),
        (
            refusal(fft(&[4]).input(Layout::new(&[1], 4)).output(Layout::new(&[2], 8)).in_place()),
            "the same layout",
        ),
        (refusal(real(&[4, 8]).input(Layout::new(&[8, 1], 32))), "overlaps itself"),
        (refusal(real(&[4, 8]).input(Layout::new(&[11, 1], 44))), "twice as many reals"),
        (refusal(real(&[4, 8]).axes(&[0])), "stride 1 on the halved axis"),
    ] {
        assert!(message.contains(reason), "{message:?} lacks {reason:?}");
    }
}

#[test]
fn a_tuning_whose_lines_are_too_short_for_an_axis_gives_way() {
    let longest_pass = |longest_line, len| {
        let target = Target { tuning: FftTuning { longest_line, ..FftTuning::DEFAULT }, ..LARGE };
        let plan = plan_on(&target, Fft::complex::<f32>(&[len]));
        plan.passes.iter().map(|pass| pass.tile.len).max().unwrap()
    };
    assert!(longest_pass(32, 32 * 32 * 32) <= 32);
    assert!(longest_pass(32, 23_039) <= 64);
    assert!(longest_pass(16, 1 << 24) <= 256);
}

#[test]
fn each_of_four_axes_takes_one_trip() {
    let plan = complex(&[6, 10, 12, 64]);
    assert_eq!((plan.trips(), traffic(&plan), plan.work_len), (4, 4 * 16 * 6 * 10 * 12 * 64, 0));
}
