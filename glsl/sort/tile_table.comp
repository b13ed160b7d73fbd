// Gives one long segment its run of the tile table, and clears its digit offsets.
// Reads: the list of long segments. Writes: tile table, digit offsets.
#version 450
#include "vkprim/workgroup.glsl"
#include "vkprim/grid.glsl"
#include "state.glsl"

layout(binding = 0) readonly buffer List { uvec2 list[]; };
layout(binding = 1) buffer SortState { STATE_MEMBERS };
layout(binding = 2) writeonly buffer TileTable { uvec4 tile_table[]; };
layout(push_constant) uniform Push { uint list_at; uint kind; uint tile; uint offsets; } push;

shared uint first_entry;

void main() {
    uint segment = workgroup_index();
    if (segment >= state.class_counts[push.kind]) {
        return;
    }
    uvec2 range = list[push.list_at + segment];
    uint tiles = ceil_div(range.y, push.tile);
    if (gl_LocalInvocationIndex == 0u) {
        first_entry = atomicAdd(state.placed_tiles, tiles);
    }
    for (uint index = gl_LocalInvocationIndex; index < push.offsets; index += WORKGROUP) {
        digit_offsets[segment * push.offsets + index] = 0u;
    }
    barrier();
    for (uint index = gl_LocalInvocationIndex; index < tiles; index += WORKGROUP) {
        uint before = index * push.tile;
        uint len = min(range.y - before, push.tile);
        tile_table[first_entry + index] = uvec4(range.x + before, len, index, segment);
    }
}
