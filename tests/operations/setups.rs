//! The suite's cases on every driver and setup. Those of a new operation run here unasked.
//!
//! One setup runs every type and strategy. The others run the brief cases, which keep to the
//! defaults.

/// Their kernels use no subgroup operations, so other widths tell nothing new.
const WITHOUT_SUBGROUPS: [&str; 6] =
    ["reduce/", "fft/", "bincount/", "pyramid/", "search/", "merge/"];
/// Each setup compiles a pipeline for each length class of these, so they have few.
const SEGMENTED: &str = "segmented/";
/// Four lanes under the smallest limits mean up to 65 keys per invocation, which lavapipe takes
/// minutes to compile, so SwiftShader runs those.
const RADIX: [&str; 2] = ["sort/", SEGMENTED];
const SLOW_TO_EMULATE: [&str; 2] = ["compare/", SEGMENTED];

vkprim_suite::driver_tests! {
    // In four parts, so that they overlap.
    every_type_of_sort = Lavapipe(8), Native, Normal, only(&["sort/"]);
    every_type_of_segment = Lavapipe(8), Native, Normal, only(&[SEGMENTED, "compare/"]);
    every_type_of_transform = Lavapipe(8), Native, Normal, only(&["fft/"]);
    every_type_of_the_rest = Lavapipe(8), Native, Normal, but(&[&RADIX, &["compare/", "fft/"]]);

    four_lanes_smallest_limits = Lavapipe(4), Smallest, Brief, but(&[&RADIX]);
    swiftshader = SwiftShader, Native, Brief, but(&[&RADIX]);
    swiftshader_smallest_limits = SwiftShader, Smallest, Brief, only(&RADIX);

    too_few_lanes = Lavapipe(2), Native, Brief, only(&["record/"]);
    four_lanes = Lavapipe(4), Native, Brief, only(&["sort/"]);
    sixteen_lanes = Lavapipe(16), Native, Brief, only(&["record/", "sort/"]);
    fewer_lanes_than_stated = Lavapipe(32), Native, Brief, but(&[&WITHOUT_SUBGROUPS, &RADIX]);
    fewer_lanes_than_stated_smallest_limits = Lavapipe(32), Smallest, Brief, only(&["sort/"]);
    emulated_32_tuned_as_a_large_gpu = Lavapipe(8), Large, Brief, but(&[&WITHOUT_SUBGROUPS, &[SEGMENTED]]);
    emulated_32_partition = Lavapipe(8), Emulated(32), Brief, only(&["bincount/partition/"]);
    emulated_64 = Lavapipe(8), Emulated(64), Brief, but(&[&WITHOUT_SUBGROUPS, &SLOW_TO_EMULATE]);
    emulated_128 = Lavapipe(8), Emulated(128), Brief, but(&[&WITHOUT_SUBGROUPS, &[SEGMENTED]]);

    #[ignore = "long: .ci/run runs it"]
    longest_inputs = Lavapipe(8), Native, Full, only(&RADIX).at_full_depth_only();
    #[ignore = "long: .ci/run runs it"]
    every_fused_transform = Lavapipe(8), Native, Full, only(&["fft/fused/"]).at_full_depth_only();
    #[ignore = "long: .ci/run runs it"]
    largest_pyramids = Lavapipe(8), Native, Full, only(&["pyramid/"]).at_full_depth_only();
    #[ignore = "long: .ci/run runs it"]
    largest_pyramids_smallest_limits = Lavapipe(4), Smallest, Full, only(&["pyramid/large"]);
    #[ignore = "long: .ci/run runs it"]
    emulated_64_segments = Lavapipe(8), Emulated(64), Brief, only(&[SEGMENTED]);
    #[ignore = "long: .ci/run runs it"]
    emulated_32_three_step = Lavapipe(8), Emulated(32), Normal, only(&["sort/three-step/grade_at"]);
}
