// Sizes a pass over the values for a device length. One invocation.
// Reads: the length. Writes: grids, just one.
#version 450
#include "vkprim/grid.glsl"

layout(local_size_x = 1) in;

layout(push_constant) uniform Push {
    uint device_len_at, len, len_on_device;
    uint rows, row_len, groups, least_each, most_each;
    // Each row that has any values gets `extra` more workgroups.
    uint tile, extra, max_workgroups;
} push;
#include "vkprim/given_len.glsl"
#include "rows.glsl"
#include "../tile/grids.glsl"
#include "sharing.glsl"

void main() {
    uint tiles = ceil_div(longest_row(given_terms()), push.tile);
    uint per_row = ceil_div(tiles, tiles_each(tiles)) + min(tiles, 1u) * push.extra;
    write_grid(0u, per_row * push.rows);
}
