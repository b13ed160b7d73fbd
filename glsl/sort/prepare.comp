// Settles the length, writes the grids for it, and clears what the passes add to. A length that is
// short enough for a merge by ranks gets grids for that, and empty ones for the passes.
// Reads: the device length. Writes: state, grids; the later passes' grids, as empty ones.
#version 450
#include "vkprim/workgroup.glsl"
#include "vkprim/grid.glsl"
#include "state.glsl"
#include "tile_len.glsl"
#include "../tile/extent.glsl"

// The grids.
const uint TILES = 0u, HISTOGRAM = 1u, SHORT_TILES = 2u, RANK_MERGE = 3u, GRIDS = 4u;

layout(binding = 1) writeonly buffer SortState { STATE_MEMBERS };
layout(binding = 2) writeonly buffer PassGrids { uint pass_grids[]; };
layout(push_constant) uniform Push {
    Extent extent;
    uint max_workgroups;
    // Each as `tile_len_for` takes it: the full length, and the longest input with half tiles.
    uvec2 tiling;
    uvec2 short_tiling;
    uint short_up_to;
    uint merge_workgroup;
    uint histogram_workgroups;
    uint radix;
    // The words to clear of these two.
    uint digit_offset_words;
    uint pass_grid_words;
} push;

#include "../tile/grids.glsl"

void clear_counters() {
    uint thread = gl_LocalInvocationIndex;
    for (uint index = thread; index < push.digit_offset_words; index += WORKGROUP) {
        digit_offsets[index] = 0u;
    }
    // The first pass writes these, unless it has no tiles.
    if (thread < push.pass_grid_words) {
        pass_grids[thread] = 0u;
    }
    if (thread < state.tickets.length()) {
        state.tickets[thread] = 0u;
        state.class_counts[thread] = 0u;
    }
    if (thread == 0u) {
        state.long_tiles = 0u;
        state.placed_tiles = 0u;
        state.disordered = 0u;
        state.varying_digits = 0u;
        state.all_edges = uvec2(0u);
    }
}

void main() {
    uint len = extent_len();
    uint short_len = len <= push.short_up_to ? len : 0u;
    uint long_len = len - short_len;
    uint tile_len = tile_len_for(len, push.tiling.x, push.tiling.y);
    uint short_tile_len = tile_len_for(len, push.short_tiling.x, push.short_tiling.y);

    // An invocation for each grid, so that their divisions run side by side.
    uint grid = gl_LocalInvocationIndex;
    if (grid < GRIDS) {
        uint keys = grid == TILES || grid == HISTOGRAM ? long_len : short_len;
        uint per_workgroup = grid == TILES ? tile_len
            : grid == HISTOGRAM            ? push.tiling.x
            : grid == SHORT_TILES          ? short_tile_len
                                           : push.merge_workgroup;
        // What the sort does not have is 0, and gets no keys.
        uint workgroups = ceil_div(keys, max(per_workgroup, 1u));
        write_grid(grid, grid == HISTOGRAM ? min(workgroups, push.histogram_workgroups) : workgroups);
        if (grid == TILES) {
            state.len = len;
            state.tile_len = tile_len;
            state.tiles = workgroups;
            state.counts_len = workgroups * push.radix;
        }
    }
    clear_counters();
}
