//! The kernels of the scans. Specialization constants choose the built-in type and operator.

use vkprim_build::Kernel;

pub const CONSTANTS: &[&str] = &[
    "glsl/tile/operator.glsl",
    "glsl/scan/tree_common.glsl",
    "glsl/scan/initial.glsl",
    "glsl/scan/marks.glsl",
    "glsl/scan/part_range.glsl",
];

pub fn all() -> Vec<Kernel> {
    let kernel =
        |name: &str| Kernel::new(&format!("scan_{name}"), format!("glsl/scan/{name}.comp"));
    // Only the trees add floats.
    let exact = |name| kernel(name).define("FLOAT64", "0");
    vec![
        exact("totals"),
        exact("spine"),
        exact("tiles").subgroups(),
        exact("sweep").subgroups(),
        kernel("tree_totals").flag("FLOAT64"),
        kernel("tree_spine").flag("FLOAT64"),
        kernel("tree_tiles").flag("FLOAT64"),
        kernel("tree_sweep").flag("FLOAT64").subgroups(),
        kernel("marks"),
        kernel("part_search"),
        kernel("part_totals").flag("FLOAT64"),
        kernel("part_spine").flag("FLOAT64"),
        kernel("part_tiles").flag("FLOAT64"),
    ]
}
