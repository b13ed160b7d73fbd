//! The kernels of the tile layer.

use vkprim_build::Kernel;

pub const CONSTANTS: &[&str] =
    &["glsl/tile/keys.glsl", "glsl/tile/prepare.comp", "glsl/tile/turns.glsl"];

pub fn all() -> Vec<Kernel> {
    vec![Kernel::new("prepare_tiles", "glsl/tile/prepare.comp")]
}
