// Readies a dispatch of one workgroup per tile. One workgroup.
// Reads: the length. Writes: one grid, for at least one tile in each row; status, cleared.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"

layout(binding = 1) writeonly buffer Status { uint status[]; };
layout(push_constant) uniform Push {
    uint device_len_at, len, len_on_device;
    uint tile, rows, max_workgroups;
    // Of each tile, and of one more entry that holds the tile counter.
    uint status_words;
} push;
#include "vkprim/given_len.glsl"
#include "grids.glsl"

void main() {
    uint tiles = max(ceil_div(given_len(), push.tile), 1u);
    uint thread = gl_LocalInvocationIndex;
    if (thread == 0u) {
        write_grid(0u, tiles * push.rows);
    }
    for (uint word = thread; word < (tiles + 1u) * push.status_words; word += WORKGROUP) {
        status[word] = 0u;
    }
}
