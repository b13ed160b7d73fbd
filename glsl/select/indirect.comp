// Turns a count into the arguments of an indirect dispatch or draw. One invocation.
// Reads: count. Writes: target.
#version 450
#include "vkprim/grid.glsl"

layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer Count { uint count[]; };
layout(binding = 1) writeonly buffer Target { uint target[]; };
layout(push_constant) uniform Push {
    uint count_at, target_at;
    uint max_len, max_workgroups_x, max_workgroups;
    // A grid has 3 words, and `factor` elements per workgroup. A draw has 4 or 5: those of
    // `command`, with the count times `factor` in word `counted`.
    uint words, counted, factor;
    uint command[5];
} push;

// As `linear` in grid.rs.
uvec3 grid_of(uint workgroups) {
    bool fits = workgroups <= push.max_workgroups_x;
    return fits ? uvec3(workgroups, 1u, 1u) : fold_grid(workgroups, push.max_workgroups);
}

void main() {
    uint len = min(count[push.count_at], push.max_len);
    for (uint word = 0u; word < push.words; ++word) {
        uint value = word == push.counted ? len * push.factor : push.command[word];
        if (push.words == 3u) {
            value = grid_of(ceil_div(len, push.factor))[word];
        }
        target[push.target_at + word] = value;
    }
}
