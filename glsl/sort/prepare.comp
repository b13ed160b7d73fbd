// Settles the length, writes the grids for it, and clears what the passes add to.
// Reads: the device length. Writes: state; grids, that of the tiles and then the histogram's.
#version 450
#include "vkprim/workgroup.glsl"
#include "vkprim/grid.glsl"
#include "state.glsl"

layout(binding = 1) writeonly buffer SortState { STATE_MEMBERS };
layout(push_constant) uniform Push {
    uint device_len_at;
    uint len_on_device;
    uint len;
    uint tile;
    uint radix;
    uint offsets;
    uint histogram_workgroups;
    uint max_workgroups;
} push;

#include "vkprim/given_len.glsl"
#include "../tile/grids.glsl"

void main() {
    for (uint index = gl_LocalInvocationIndex; index < push.offsets; index += WORKGROUP) {
        digit_offsets[index] = 0u;
    }
    if (gl_LocalInvocationIndex < state.tickets.length()) {
        state.tickets[gl_LocalInvocationIndex] = 0u;
        state.class_counts[gl_LocalInvocationIndex] = 0u;
    }
    if (gl_LocalInvocationIndex == 0u) {
        uint len = given_len();
        uint tiles = ceil_div(len, push.tile);
        state.len = len;
        state.counts_len = tiles * push.radix;
        state.long_tiles = 0u;
        state.placed_tiles = 0u;
        state.disordered = 0u;
        state.varying_digits = 0u;
        state.all_edges = uvec2(0u);
        write_grid(0u, tiles);
        write_grid(1u, min(tiles, push.histogram_workgroups));
    }
}
