// Sizes a pass over the values for a device length. One invocation.
// Reads: the length. Writes: grids, just one.
#version 450
#include "vkprim/grid.glsl"
#include "push.glsl"
#include "../tile/extent.glsl"

layout(local_size_x = 1) in;

layout(push_constant) uniform Push {
    Binning binning;
    Extent extent;
    Sharing sharing;
    // Each row that has any values gets `extra` more workgroups.
    uint tile, extra, max_workgroups;
} push;
#include "rows.glsl"
#include "../tile/grids.glsl"
#include "sharing.glsl"

void main() {
    uint tiles = ceil_div(longest_row(all_terms()), push.tile);
    uint per_row = ceil_div(tiles, tiles_each(tiles)) + min(tiles, 1u) * push.extra;
    write_grid(0u, per_row * push.binning.rows);
}
