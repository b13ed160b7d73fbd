//! The kernels of the sorts.

use vkprim_build::Kernel;

pub const CONSTANTS: &[&str] = &[
    "glsl/sort/data.glsl",
    "glsl/sort/state.glsl",
    "glsl/sort/digit.glsl",
    "glsl/sort/team.glsl",
    "glsl/sort/pass.glsl",
    "glsl/sort/prepare.comp",
    "glsl/sort/rank_merge.comp",
    "glsl/sort/histogram.comp",
];

pub fn all() -> Vec<Kernel> {
    let plain = |name| Kernel::new(name, format!("glsl/sort/{name}.comp"));
    let keyed = |name| plain(name).choice("KEY_WORDS", &[1, 2]);
    let reading = |name| keyed(name).subgroups();
    let moving = |name| reading(name).choice("VALUE_WORDS", &[0, 1, 2]);
    let merging = |name| Kernel::new(&format!("merge_{name}"), format!("glsl/merge/{name}.comp"));
    vec![
        plain("prepare"),
        moving("single"),
        keyed("rank_merge").choice("VALUE_WORDS", &[0, 1, 2]),
        reading("count"),
        moving("distribute"),
        reading("histogram"),
        moving("sweep"),
        moving("copy"),
        plain("classify"),
        plain("class_grids"),
        plain("tile_table"),
        keyed("tiny").choice("VALUE_WORDS", &[0, 1, 2]),
        reading("quicksort"),
        reading("square_lines"),
        keyed("square_ranks"),
        merging("table"),
        merging("blocks").choice("KEY_WORDS", &[1, 2]),
        merging("cuts").choice("KEY_WORDS", &[1, 2]),
    ]
}
