//! Sort and grade on every driver and setup. Four lanes under the smallest limits mean up to 65 keys
//! per invocation, which lavapipe takes minutes to compile, so SwiftShader runs those.

use vkprim::Gpu;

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
