// Sizes a pass over the values for a device length. An invocation per word.
// Reads: the length. Writes: grid.
#version 450
#include "vkprim/grid.glsl"

layout(local_size_x = 3) in;

layout(binding = 0) writeonly buffer Grid { uint grid[]; };
layout(push_constant) uniform Push {
    uint device_len_at, len, len_on_device;
    uint rows, groups, least_each, most_each;
    // Each row that has any values gets `extra` more workgroups.
    uint tile, extra, max_workgroups;
} push;
#include "vkprim/given_len.glsl"
#include "sharing.glsl"

void main() {
    uint tiles = ceil_div(given_len(), push.tile);
    uint per_row = ceil_div(tiles, tiles_each(tiles)) + min(tiles, 1u) * push.extra;
    uvec3 folded = fold_grid(per_row * push.rows, push.max_workgroups);
    grid[gl_LocalInvocationIndex] = folded[gl_LocalInvocationIndex];
}
