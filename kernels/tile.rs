//! The kernels of the tile layer.

use vkprim_build::Kernel;

pub const CONSTANTS: &[&str] = &[
    "glsl/include/vkprim/number.glsl",
    "glsl/tile/halves.glsl",
    "glsl/tile/keys.glsl",
    "glsl/tile/operator.glsl",
];

pub fn all() -> Vec<Kernel> {
    vec![Kernel::new("prepare_tiles", "glsl/tile/prepare.comp")]
}
