//! The public includes share a preprocessor and scopes with a user's shader, so every name in them
//! has a reserved prefix.

mod common;

use std::collections::BTreeSet;

use common::{code_of, glsl, names_in};

const PUBLIC: [&str; 4] = ["dispatch.glsl", "quicksort.glsl", "reduce.glsl", "scan.glsl"];
const PREFIXES: [&str; 4] = ["vkp_", "Vkp", "VKP_", "gl_"];
/// GLSL's own words. Swizzles are not among them: a user may define a macro `x`.
const KEYWORDS: &str = "bool break const constant_id defined dont_unroll else false for if ivec4 \
    layout out return shared struct true uint unroll uvec2 uvec3 uvec4 void while";
const FUNCTIONS: &str = "atomicAdd atomicAnd atomicOr barrier bitCount clamp controlBarrier equal \
    findMSB groupMemoryBarrier max min mix subgroupAdd subgroupBallot subgroupInclusiveAdd \
    subgroupShuffle";

#[test]
fn the_public_includes_and_all_that_they_include_use_only_reserved_names() {
    let (mut waiting, mut seen) = (Vec::from(PUBLIC.map(str::to_owned)), BTreeSet::new());
    while let Some(file) = waiting.pop() {
        let path = glsl().join("include/vkprim").join(file.trim_start_matches("vkprim/"));
        if !seen.insert(file) {
            continue;
        }
        let text = code_of(&path);
        let included = text.lines().filter_map(|line| line.trim().strip_prefix("#include \""));
        waiting.extend(included.map(|rest| rest.split('"').next().unwrap().to_owned()));

        for name in names_in(&path) {
            let is_among = |words: &str| words.split(' ').any(|word| word == name);
            // A variable could have a function's name, so each use must be a call.
            let is_only_called = || {
                let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
                let words = text.split_inclusive(|c| !in_word(c));
                words
                    .filter(|w| w.trim_end_matches(|c| !in_word(c)) == name)
                    .all(|w| w.ends_with('('))
            };
            assert!(
                PREFIXES.iter().any(|prefix| name.starts_with(prefix))
                    || is_among(KEYWORDS)
                    || is_among(FUNCTIONS) && is_only_called(),
                "{}: {name} needs the prefix vkp_",
                path.display()
            );
        }
    }
    assert!(seen.contains("subgroup_native.glsl"), "nested includes were not followed");
}
