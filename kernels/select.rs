//! The kernels of select, gather, scatter and indirect arguments.

use vkprim_build::Kernel;

pub const CONSTANTS: &[&str] = &[];

pub fn all() -> Vec<Kernel> {
    let copying =
        |name: &str| Kernel::new(name, format!("glsl/select/{name}.comp")).flag("IN_BYTES");
    vec![
        copying("select").define("FLOAT64", "0").subgroups(),
        copying("gather"),
        Kernel::new("gather_arrays", "glsl/select/gather_arrays.comp"),
        copying("scatter"),
        Kernel::new("claim", "glsl/select/claim.comp"),
        Kernel::new("indirect", "glsl/select/indirect.comp"),
    ]
}
