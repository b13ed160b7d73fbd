//! The numbers by which kernels know the number types. It has no kernels.

use vkprim_build::Kernel;

pub const CONSTANTS: &[&str] = &["glsl/include/vkprim/number.glsl", "glsl/tile/halves.glsl"];

pub fn all() -> Vec<Kernel> {
    Vec::new()
}
