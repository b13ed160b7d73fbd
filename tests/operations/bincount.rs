//! Bincount on every driver and setup. Its own kernels use no subgroup operations.

vkprim_suite::driver_tests! { "bincount/":
    four_lanes_smallest_limits = Lavapipe(4), Smallest, Brief;
    eight_lanes = Lavapipe(8), Native, Normal;
    swiftshader = SwiftShader, Native, Brief;
}
