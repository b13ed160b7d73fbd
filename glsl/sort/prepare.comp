// Settles the length, writes the grids for it, and clears what the passes add to.
// Reads: the device length. Writes: state, grids.
#version 450
#include "vkprim/workgroup.glsl"
#include "vkprim/grid.glsl"
#include "state.glsl"

layout(binding = 1) writeonly buffer State { STATE_MEMBERS };
// One workgroup per tile, and the histogram's.
layout(binding = 2) writeonly buffer Grids { uvec4 grids[2]; };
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

void main() {
    for (uint index = gl_LocalInvocationIndex; index < push.offsets; index += WORKGROUP) {
        digit_offsets[index] = 0u;
    }
    if (gl_LocalInvocationIndex < tickets.length()) {
        tickets[gl_LocalInvocationIndex] = 0u;
        class_counts[gl_LocalInvocationIndex] = 0u;
    }
    if (gl_LocalInvocationIndex == 0u) {
        uint len = given_len();
        uint tiles = ceil_div(len, push.tile);
        sort_len = len;
        counts_len = tiles * push.radix;
        long_tiles = 0u;
        placed_tiles = 0u;
        disordered = 0u;
        varying_digits = 0u;
        all_edges = uvec2(0u);
        grids[0].xyz = fold_grid(tiles, push.max_workgroups);
        grids[1].xyz = fold_grid(min(tiles, push.histogram_workgroups), push.max_workgroups);
    }
}
