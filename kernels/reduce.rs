//! The kernels of the reductions. Specialization constants choose the built-in type and operator.

use vkprim_build::Kernel;

pub const CONSTANTS: &[&str] = &[
    "glsl/reduce/operator.glsl",
    "glsl/reduce/inner_tiles.comp",
    "glsl/reduce/plan.glsl",
    "glsl/reduce/columns.comp",
];

pub fn all() -> Vec<Kernel> {
    let kernel =
        |name: &str| Kernel::new(&format!("reduce_{name}"), format!("glsl/reduce/{name}.comp"));
    vec![
        kernel("tiles").flag("FLOAT64"),
        kernel("finish").flag("FLOAT64"),
        kernel("plan"),
        kernel("inner_tiles").flag("FLOAT64"),
        kernel("segments").flag("FLOAT64"),
        kernel("columns").flag("FLOAT64"),
        kernel("texels").define("FLOAT64", "0").choice("TEXEL", &[0, 1, 2]),
    ]
}
