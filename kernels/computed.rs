//! The kernels that compute keys. Only a user's operator runs, in a form of its own.

use vkprim_build::Kernel;

pub const CONSTANTS: &[&str] = &["glsl/computed/kept_keys.comp"];

pub fn all() -> Vec<Kernel> {
    let kernel =
        |name: &str| Kernel::new(&format!("computed_{name}"), format!("glsl/computed/{name}.comp"));
    vec![kernel("keys"), kernel("kept_keys").define("FLOAT64", "0").subgroups()]
}
