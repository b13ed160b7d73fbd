//! The kernels of a merge.

use vkprim_build::Kernel;

pub const CONSTANTS: &[&str] = &["glsl/merge/job.glsl"];

pub fn all() -> Vec<Kernel> {
    let kernel = |name| Kernel::new(&format!("merge_{name}"), format!("glsl/merge/{name}.comp"));
    ["plan", "tiles"].map(|name| kernel(name).choice("KEY_WORDS", &[1, 2])).into()
}
