//! The kernels of the scans. Specialization constants choose the built-in type and operator.

use vkprim_build::Kernel;

pub const CONSTANTS: &[&str] = &[];

pub fn all() -> Vec<Kernel> {
    let kernel =
        |name: &str| Kernel::new(&format!("scan_{name}"), format!("glsl/scan/{name}.comp"));
    vec![
        kernel("totals").flag("FLOAT64"),
        kernel("spine").flag("FLOAT64"),
        kernel("tiles").flag("FLOAT64").subgroups(),
        kernel("sweep").define("FLOAT64", "0").subgroups(),
    ]
}
