//! The kernel of search and bounds.

use vkprim_build::Kernel;

pub const CONSTANTS: &[&str] = &[];

pub fn all() -> Vec<Kernel> {
    vec![Kernel::new("search", "glsl/search/search.comp").choice("KEY_WORDS", &[1, 2])]
}
