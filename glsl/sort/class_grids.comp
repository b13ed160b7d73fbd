// Writes the grid of each length class, and last that of the long segments' tiles.
// Segments that overlap would race for their keys, so where offsets decrease all grids are empty.
// Reads: class counts, long tiles. Writes: grids.
#version 450
#include "vkprim/grid.glsl"
#include "state.glsl"

layout(local_size_x = 1) in;

layout(binding = 0) readonly buffer State { STATE_MEMBERS };
layout(binding = 1) writeonly buffer Grids { uvec4 grids[8]; };
layout(push_constant) uniform Push { uint per_workgroup[8]; uint max_workgroups; } push;

void main() {
    for (uint which = 0u; which < 8u; ++which) {
        uint count = disordered != 0u ? 0u : which == 7u ? long_tiles : class_counts[which];
        uint workgroups = ceil_div(count, push.per_workgroup[which]);
        grids[which].xyz = fold_grid(workgroups, push.max_workgroups);
    }
}
