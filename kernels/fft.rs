//! The kernels of the FFT.

use vkprim_build::{Defines, Kernel};

pub const CONSTANTS: &[&str] = &["glsl/fft/shape.glsl", "glsl/fft/upload.comp"];

pub fn all() -> Vec<Kernel> {
    vec![
        Kernel::new("fft_pass", "glsl/fft/pass.comp")
            .flag("DOUBLE")
            .flag("ROUND_TRIP")
            .flag("SEAMED")
            .flag("TRIG")
            .flag("BLOCKS")
            .choice("STAGES", &[2, 3, 5])
            .choice("GENERALITY", &[0, 1, 2, 3])
            .only(is_used),
        Kernel::new("fft_tables", "glsl/fft/tables.comp").flag("DOUBLE"),
        Kernel::new("fft_upload", "glsl/fft/upload.comp"),
        Kernel::new("fft_overlap_add", "glsl/fft/overlap_add.comp").flag("DOUBLE"),
    ]
}

/// A few variants can do any pass. The others are smaller, so that drivers compile the common
/// passes sooner. `variant` in `src/fft/pipeline.rs` chooses among them.
fn is_used(defines: &Defines) -> bool {
    let is_set = |flag| defines.get(flag) == 1;
    if is_set("BLOCKS") && (is_set("TRIG") || !is_set("ROUND_TRIP")) {
        return false;
    }
    match (defines.get("STAGES"), defines.get("GENERALITY")) {
        (5, 3) => is_set("SEAMED") != is_set("ROUND_TRIP"),
        (3, 2) => !is_set("SEAMED"),
        _ if is_set("TRIG") || is_set("BLOCKS") => false,
        (3, 3) => !is_set("SEAMED") && !is_set("ROUND_TRIP") && !is_set("DOUBLE"),
        (5, 2) => !is_set("SEAMED"),
        (2 | 3, 0 | 1) => !is_set("SEAMED") && !is_set("DOUBLE"),
        _ => false,
    }
}
