// Writes the grid of each length class, and last that of the long segments' tiles.
// Segments that overlap would race for their keys, so where offsets decrease all grids are empty.
// Reads: class counts, long tiles. Writes: grids.
#version 450
#include "vkprim/grid.glsl"
#include "state.glsl"

layout(local_size_x = 1) in;

layout(binding = 0) readonly buffer SortState { STATE_MEMBERS };
layout(push_constant) uniform Push { uint per_workgroup[8]; uint max_workgroups; } push;
#include "../tile/grids.glsl"

void main() {
    for (uint which = 0u; which < 8u; ++which) {
        uint count = state.disordered != 0u ? 0u : which == 7u ? state.long_tiles : state.class_counts[which];
        uint workgroups = ceil_div(count, push.per_workgroup[which]);
        write_grid(which, workgroups);
    }
}
