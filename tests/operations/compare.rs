//! Quicksort and enumeration sort. SwiftShader has no cap on loops, so it takes the long ranges.

vkprim_suite::driver_tests! { "compare/":
    eight_lanes = Lavapipe(8), Native, Normal;
    four_lanes_smallest_limits = Lavapipe(4), Smallest, Brief;
    fewer_lanes_than_stated = Lavapipe(32), Native, Brief;
    emulated_32 = Lavapipe(8), Emulated(32), Brief;
    emulated_128 = Lavapipe(8), Emulated(128), Brief;
    swiftshader = SwiftShader, Native, Brief;
}
