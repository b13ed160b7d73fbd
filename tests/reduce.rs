//! The cases of `reduce/` on every driver and setup.

vkprim_suite::driver_tests! { "reduce/":
    four_lanes_smallest_limits = Lavapipe(4), Smallest, Brief;
    eight_lanes = Lavapipe(8), Native, Normal;
    fewer_lanes_than_stated = Lavapipe(32), Native, Brief;
    swiftshader = SwiftShader, Native, Brief;
}
