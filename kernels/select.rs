//! The kernels of select, gather and indirect arguments.

use vkprim_build::Kernel;

pub fn all() -> Vec<Kernel> {
    vec![
        Kernel::new("select", "glsl/select/select.comp").define("FLOAT64", "0").subgroups(),
        Kernel::new("gather", "glsl/select/gather.comp"),
        Kernel::new("gather_bytes", "glsl/select/gather_bytes.comp"),
        Kernel::new("indirect", "glsl/select/indirect.comp"),
    ]
}
