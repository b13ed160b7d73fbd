//! The kernels of the sorts, merge and top-k.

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
    "glsl/merge/job.glsl",
    "glsl/top_k/threshold.glsl",
];

pub fn all() -> Vec<Kernel> {
    let plain = |name| Kernel::new(name, format!("glsl/sort/{name}.comp"));
    let keyed = |name| plain(name).choice("KEY_WORDS", &[1, 2]);
    let reading = |name| keyed(name).subgroups();
    let moving = |name| reading(name).choice("VALUE_WORDS", &[0, 1, 2]);
    let other = |folder, name| {
        Kernel::new(&format!("{folder}_{name}"), format!("glsl/{folder}/{name}.comp"))
    };
    let keyed_other = |folder, name| other(folder, name).choice("KEY_WORDS", &[1, 2]);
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
        plain("square_grids"),
        reading("square_lines"),
        keyed("square_ranks"),
        other("merge", "table"),
        keyed_other("merge", "plan"),
        keyed_other("merge", "blocks"),
        keyed_other("merge", "cuts"),
        keyed_other("merge", "tiles"),
        other("top_k", "pick").subgroups(),
        keyed_other("top_k", "count").subgroups(),
        keyed_other("top_k", "collect").subgroups(),
    ]
}
