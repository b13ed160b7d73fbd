// Writes grids that follow the length, and clears look-back's status. One workgroup.
// Reads: the length. Writes: grids, each with at least one workgroup; status.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "extent.glsl"

const uint MOST_GRIDS = 10u;

layout(binding = 1) writeonly buffer Status { uint status[]; };
layout(push_constant) uniform Push {
    Extent extent;
    // Grid `i` has a workgroup for each `tile[i]` of the length times `times[i]`.
    uint times[MOST_GRIDS], tile[MOST_GRIDS];
    uint first_grid, grid_count, max_workgroups;
    // Of each workgroup of the first grid, and of one more entry that holds the tile counter.
    uint status_words;
} push;
#include "grids.glsl"

uint workgroups_of(uint grid, uint len) {
    return max(ceil_div(len * push.times[grid], push.tile[grid]), 1u);
}

void main() {
    uint len = extent_len();
    uint thread = gl_LocalInvocationIndex;
    if (thread == 0u) {
        [[dont_unroll]] for (uint grid = 0u; grid < push.grid_count; ++grid) {
            write_grid(push.first_grid + grid, workgroups_of(grid, len));
        }
    }
    uint words = (workgroups_of(0u, len) + 1u) * push.status_words;
    for (uint word = thread; word < words; word += WORKGROUP) {
        status[word] = 0u;
    }
}
