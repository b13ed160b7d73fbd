//! The kernels of the sorts.

use vkprim_build::Kernel;

pub fn all() -> Vec<Kernel> {
    Vec::new()
}
