//! The kernels of runs and unique.

use vkprim_build::Kernel;

pub const CONSTANTS: &[&str] = &["glsl/runs/runs.comp"];

pub fn all() -> Vec<Kernel> {
    vec![
        Kernel::new("runs", "glsl/runs/runs.comp").choice("KEY_WORDS", &[1, 2]).subgroups(),
        Kernel::new("unsort", "glsl/runs/unsort.comp"),
    ]
}
