//! The cases of `reduce/` on every driver and setup. Its kernels use no subgroup operations.

vkprim_suite::driver_tests! { "reduce/":
    four_lanes_smallest_limits = Lavapipe(4), Smallest, Brief;
    eight_lanes = Lavapipe(8), Native, Normal;
    swiftshader = SwiftShader, Native, Brief;
}
