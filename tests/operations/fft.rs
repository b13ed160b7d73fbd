//! The FFT on every driver. It uses no subgroups, so one width of each is enough.

vkprim_suite::driver_tests! { "fft/":
    lavapipe = Lavapipe(8), Native, Normal;
    smallest_limits = Lavapipe(4), Smallest, Brief;
    swiftshader = SwiftShader, Native, Brief;
}
