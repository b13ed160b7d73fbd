//! The kernel of fill.

use vkprim_build::Kernel;

pub const CONSTANTS: &[&str] = &["glsl/fill/fill.comp"];

pub fn all() -> Vec<Kernel> {
    vec![Kernel::new("fill", "glsl/fill/fill.comp")]
}
