//! The kernels of the FFT.

use vkprim_build::Kernel;

pub fn all() -> Vec<Kernel> {
    vec![
        Kernel::new("fft_pass", "glsl/fft/pass.comp")
            .flag("DOUBLE")
            .flag("ROUND_TRIP")
            .flag("SEAMED")
            .only(|defines| defines.get("ROUND_TRIP") + defines.get("SEAMED") < 2),
        Kernel::new("fft_tables", "glsl/fft/tables.comp").flag("DOUBLE"),
        Kernel::new("fft_prepare", "glsl/fft/prepare.comp"),
    ]
}
