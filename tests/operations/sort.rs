//! Sort and grade on every driver and setup. Four lanes under the smallest limits mean up to 65 keys
//! per invocation, which lavapipe takes minutes to compile, so SwiftShader runs those.

use std::process::Command;

use vkprim::{Gpu, testing};
use vkprim_suite::drivers::{Driver, in_child};
use vkprim_suite::hardware::families::H200_WIDE_WORKGROUPS;
use vkprim_suite::sort::traffic;
use vkprim_suite::{Depth, Rig, Setup};

vkprim_suite::driver_tests! { "^sort/":
    eight_lanes_in_full = Lavapipe(8), Native, Full;
    four_lanes = Lavapipe(4), Native, Brief;
    sixteen_lanes = Lavapipe(16), Native, Brief;
    fewer_lanes_than_stated = Lavapipe(32), Smallest, Brief;
    emulated_32_tuned_as_a_large_gpu = Lavapipe(8), Large, Brief;
    emulated_64 = Lavapipe(8), Emulated(64), Brief;
    emulated_128 = Lavapipe(8), Emulated(128), Brief;
    swiftshader_four_lanes_smallest_limits = SwiftShader, Smallest, Brief;
}

#[test]
fn grades_equal_those_of_bqn() {
    let gpu = Gpu::builder().validation(true).build().unwrap();
    let file: serde_json::Value =
        serde_json::from_str(include_str!("../../data/grade_cases.json")).unwrap();
    let cases = file.as_array().unwrap();
    assert_eq!(cases.len(), 11);
    for case in cases {
        let number = |n: &serde_json::Value| {
            n.as_f64().unwrap_or_else(|| n.as_str().unwrap().parse().unwrap())
        };
        let keys: Vec<f64> = case["input"].as_array().unwrap().iter().map(number).collect();
        let expected = |name| serde_json::from_value::<Vec<u32>>(case[name].clone()).unwrap();
        assert_eq!(gpu.grade(&keys).unwrap(), expected("up"), "{case}");
        assert_eq!(gpu.sorting().descending().grade(&keys).unwrap(), expected("down"), "{case}");
    }
}

/// Lavapipe runs these though it states less shared memory, so they are not validated.
fn moves_as_little_as_designed(test: &str, lanes: u32, shared_kib: u32, is_nvidia: bool) {
    // With one thread no tile ever waits, so none reads another's keys.
    let alone = |child: &mut Command| {
        Driver::Lavapipe(8).select(child.env("LP_NUM_THREADS", "1")).map(drop)
    };
    let count = || {
        let gpu = testing::with_limits(&Setup::Emulated(lanes).open(Gpu::builder())?, |limits| {
            limits.shared_bytes = shared_kib << 10;
            limits.ordered_atomics = is_nvidia;
            limits.wide_workgroups = if is_nvidia { H200_WIDE_WORKGROUPS } else { 0 };
        })?;
        let all = traffic::count(&Rig { gpu, depth: Depth::Normal })?;
        let found: Vec<_> =
            all.iter().map(|(name, m)| (*name, m.counted, m.stated, m.dispatches)).collect();
        assert_eq!(
            found,
            [
                ("depth grade", 9.0, 9.0, 5),
                ("depth pairs", 13.0, 13.0, 5),
                ("depth values", 12.0, 12.0, 5),
                ("random grade", 13.0, 13.0, 6),
                ("cell grade", 5.0, 5.0, 4),
                ("narrow i64", 10.0, 34.0, 10),
                ("narrow u32", 5.0, 9.0, 6),
                ("random keys", 9.0, 9.0, 6),
                ("random pairs", 17.0, 17.0, 6),
            ]
        );
        assert_eq!(all[8].1.tile, if is_nvidia { 512 * 15 } else { 256 * 15 });
        Ok(())
    };
    in_child(&format!("{}::{test}", module_path!()), alone, count).unwrap();
}

#[test]
fn traffic_under_nvidias_limits() {
    moves_as_little_as_designed("traffic_under_nvidias_limits", 32, 48, true);
}

/// AMD's on Windows are Apple's, but that a subgroup may have 64 lanes, which need fewer counters.
#[test]
fn traffic_under_amds_and_apples_limits() {
    moves_as_little_as_designed("traffic_under_amds_and_apples_limits", 32, 32, false);
}
