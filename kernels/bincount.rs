//! The kernels of bincount and the histograms.

use vkprim_build::Kernel;

pub fn all() -> Vec<Kernel> {
    let kernel =
        |name: &str| Kernel::new(&format!("bincount_{name}"), format!("glsl/bincount/{name}.comp"));
    let integer = |name| kernel(name).define("FLOAT64", "0");
    vec![
        kernel("clear"),
        integer("accumulate").choice("STEP", &[0, 1, 2, 3]),
        integer("texels").choice("TEXEL", &[0, 1, 2]),
        integer("round"),
        integer("pairs"),
        kernel("runs"),
        kernel("short_runs").flag("FLOAT64"),
        kernel("long_runs").flag("FLOAT64"),
    ]
}
