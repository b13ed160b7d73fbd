//! The kernels of the sorts.

use vkprim_build::Kernel;

pub fn all() -> Vec<Kernel> {
    let plain = |name| Kernel::new(name, format!("glsl/sort/{name}.comp"));
    let reading = |name| plain(name).choice("KEY_WORDS", &[1, 2]).subgroups();
    let moving = |name| reading(name).choice("VALUE_WORDS", &[0, 1, 2]);
    vec![
        plain("prepare"),
        moving("single"),
        reading("count"),
        moving("distribute"),
        reading("histogram"),
        moving("sweep"),
        moving("copy"),
    ]
}
