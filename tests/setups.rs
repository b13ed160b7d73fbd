//! The suite's cases on every driver and setup. Those of a new operation run here unasked.
//!
//! One setup runs every type and strategy of an operation. The others run the brief cases, which
//! keep to the defaults. Nearly all the time goes into compiling pipelines.

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};
use vkprim_cases::drivers::Driver::{self, Lavapipe, SwiftShader};
use vkprim_cases::drivers::{self, Selection, but, only};
use vkprim_suite::Depth::{self, Brief, Full, Normal};
use vkprim_suite::Setup::{self, Addressed, Emulated, Large, Native, Smallest};

/// Their kernels use no subgroup operations, so other widths tell nothing new.
const WITHOUT_SUBGROUPS: [&str; 6] =
    ["reduce/", "fft/", "bincount/", "pyramid/", "search/", "merge/"];
/// Each setup compiles a pipeline for each length class of these, so they have few.
const SEGMENTED: &str = "segmented/";
/// SwiftShader compiles their unrolled tiles three times as fast as lavapipe, and far faster still
/// under the smallest limits, where an invocation has up to 65 keys. For all else it is the slower.
const RADIX: [&str; 2] = ["sort/", SEGMENTED];
/// These have a radix sort within, and so take as long to compile. Other cases cover that sort.
const AROUND_RADIX: [&str; 2] = ["computed/", TOP_OF_SEGMENTS];
const TOP_OF_SEGMENTS: &str = "top-k/segments/";
/// Every type of these takes minutes.
const MANY_PIPELINES: [&str; 5] = ["bincount/", "compare/", "fft/", "pyramid/", "top-k/"];
/// Each compiles an operation once more, in an edited form.
const EDITED: [&str; 2] = ["views/", "large/"];
const SLOW_TO_EMULATE: [&str; 3] = ["compare/", SEGMENTED, TOP_OF_SEGMENTS];

type Test = (&'static str, Driver, Setup, Depth, Selection);

#[rustfmt::skip]
fn usual_tests() -> Vec<Test> {
    vec![
        ("defaults_of_sort", Lavapipe(8), Native, Brief, only(&["sort/"])),
        ("defaults_with_many_pipelines", Lavapipe(8), Native, Brief, only(&MANY_PIPELINES)),
        ("every_type_of_sort", SwiftShader, Native, Normal, only(&["sort/"])),
        ("every_type_of_segment", SwiftShader, Native, Normal, only(&[SEGMENTED])),
        ("every_type_with_few_pipelines", Lavapipe(8), Native, Normal, but(&[&RADIX, &MANY_PIPELINES, &EDITED])),

        ("four_lanes_smallest_limits", Lavapipe(4), Smallest, Brief, but(&[&RADIX, &AROUND_RADIX])),
        ("swiftshader_smallest_limits", SwiftShader, Smallest, Brief, only(&[RADIX, AROUND_RADIX].concat())),
        ("too_few_lanes", Lavapipe(2), Native, Brief, only(&["record/"])),
        ("emulated_32_tuned_as_a_large_gpu", Lavapipe(8), Large, Brief, but(&[&WITHOUT_SUBGROUPS, &SLOW_TO_EMULATE])),
    ]
}

/// They are ignored unless asked for, as `.ci/run` does.
#[rustfmt::skip]
fn long_tests() -> Vec<Test> {
    vec![
        ("every_type_with_many_pipelines", Lavapipe(8), Native, Normal, only(&MANY_PIPELINES)),
        ("defaults_of_segments", Lavapipe(8), Native, Brief, only(&[SEGMENTED])),
        ("longest_inputs", Lavapipe(8), Native, Full, only(&RADIX).at_full_depth_only()),
        ("long_fused_transforms", Lavapipe(8), Native, Full, only(&["fft/fused/"]).at_full_depth_only()),
        ("largest_pyramids", Lavapipe(8), Native, Full, only(&["pyramid/"]).at_full_depth_only()),
        ("largest_pyramids_smallest_limits", Lavapipe(4), Smallest, Full, only(&["pyramid/large"])),

        ("every_view_and_address", Lavapipe(8), Native, Normal, only(&EDITED)),
        ("arrays_over_one_binding", Lavapipe(8), Native, Full, only(&["large/scan/"]).at_full_depth_only()),
        ("by_address", Lavapipe(8), Addressed, Brief, only(&["select/", "reach/"])),

        ("swiftshader", SwiftShader, Native, Brief, but(&[&RADIX, &AROUND_RADIX])),
        ("sixteen_lanes", Lavapipe(16), Native, Brief, only(&["record/", "sort/"])),
        ("fewer_lanes_than_stated", Lavapipe(32), Native, Brief, but(&[&WITHOUT_SUBGROUPS, &RADIX, &[TOP_OF_SEGMENTS]])),
        ("fewer_lanes_than_stated_smallest_limits", Lavapipe(32), Smallest, Brief, only(&["sort/"])),
        ("emulated_32_comparison", Lavapipe(8), Large, Brief, only(&["compare/"])),
        ("emulated_32_segments", Lavapipe(8), Large, Brief, only(&[SEGMENTED])),
        ("emulated_32_partition", Lavapipe(8), Emulated(32), Brief, only(&["bincount/partition/"])),
        ("emulated_32_three_step", Lavapipe(8), Emulated(32), Normal, only(&["sort/three-step/grade_at"])),
        ("emulated_64", Lavapipe(8), Emulated(64), Brief, but(&[&WITHOUT_SUBGROUPS, &[TOP_OF_SEGMENTS]])),
        ("emulated_128", Lavapipe(8), Emulated(128), Brief, but(&[&WITHOUT_SUBGROUPS, &[SEGMENTED, TOP_OF_SEGMENTS]])),
    ]
}

fn trial((name, driver, setup, depth, cases): Test) -> Trial {
    let name = format!("setups::{name}");
    Trial::test(name.clone(), move || {
        drivers::run(&name, &cases, driver, setup, depth).map_err(|why| format!("{why:#}").into())
    })
}

fn main() -> ExitCode {
    let usual = usual_tests().into_iter().map(trial);
    let long = long_tests().into_iter().map(|test| trial(test).with_ignored_flag(true));
    libtest_mimic::run(&Arguments::from_args(), usual.chain(long).collect()).exit_code()
}
