//! The kernels of bincount and the histograms.

use vkprim_build::Kernel;

pub const CONSTANTS: &[&str] =
    &["glsl/bincount/bins.glsl", "glsl/bincount/steps.glsl", "glsl/bincount/texel_map.glsl"];

pub fn all() -> Vec<Kernel> {
    let kernel =
        |name: &str| Kernel::new(&format!("bincount_{name}"), format!("glsl/bincount/{name}.comp"));
    let integer = |name| kernel(name).define("FLOAT64", "0");
    // SwiftShader never finishes compiling these if specialization constants choose the type.
    let ordered = |name| {
        let all = kernel(name).choice("FLOAT_WORDS", &[1, 2]).flag("FLOAT64");
        all.only(|defines| defines.get("FLOAT64") < defines.get("FLOAT_WORDS"))
    };
    vec![
        kernel("clear"),
        kernel("pass_grid"),
        integer("accumulate").choice("STEP", &[0, 1, 2, 3]),
        integer("texels").choice("TEXEL", &[0, 1, 2]),
        integer("reserve"),
        integer("partition").subgroups(),
        integer("pieces").choice("STEP", &[2, 3]),
        integer("round"),
        kernel("ordered_grids"),
        integer("pairs").flag("WEIGHTED"),
        kernel("runs"),
        ordered("short_runs"),
        ordered("long_runs"),
        ordered("wide_runs"),
    ]
}
