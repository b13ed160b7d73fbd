//! The kernels of top-k.

use vkprim_build::Kernel;

pub const CONSTANTS: &[&str] =
    &["glsl/top_k/slots.glsl", "glsl/top_k/count.comp", "glsl/top_k/threshold.glsl"];

pub fn all() -> Vec<Kernel> {
    let kernel = |name| Kernel::new(&format!("top_k_{name}"), format!("glsl/top_k/{name}.comp"));
    let keyed = |name| kernel(name).choice("KEY_WORDS", &[1, 2]).subgroups();
    let take = kernel("take").choice("KEY_WORDS", &[1, 2]);
    vec![kernel("start"), keyed("best"), keyed("count"), keyed("collect"), take]
}
