//! The kernel of the pyramids. Specialization constants choose the built-in operator.

use vkprim_build::Kernel;

pub const CONSTANTS: &[&str] = &["glsl/pyramid/built_in.glsl", "glsl/pyramid/geometry.glsl"];

pub fn all() -> Vec<Kernel> {
    let levels = Kernel::new("pyramid_levels", "glsl/pyramid/levels.comp");
    vec![levels.choice("TEXEL", &[0, 1, 2]).choice("IMAGES", &[4, 6])]
}
