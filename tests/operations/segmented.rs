//! Rows and segments. Each setup compiles a pipeline per length class, so there are few.

vkprim_suite::driver_tests! { "segmented/":
    eight_lanes_in_full = Lavapipe(8), Native, Full;
    emulated_64 = Lavapipe(8), Emulated(64), Brief;
    swiftshader_four_lanes_smallest_limits = SwiftShader, Smallest, Brief;
}
