// Lists each segment under the first length class that holds it.
// Reads: offsets. Writes: lists, as (first, len). Adds to: class counts, long tiles.
#version 450
#include "vkprim/workgroup.glsl"
#include "vkprim/grid.glsl"
#include "state.glsl"
#include "../tile/extent.glsl"

const uint CLASSES = 7u;

layout(binding = 1) buffer SortState { STATE_MEMBERS };
layout(binding = 2) writeonly buffer Lists { uvec2 lists[]; };
layout(push_constant) uniform Push {
    Extent extent;
    uint shortest;
    // The last class is of long segments, with this many keys in a tile.
    uint tile;
    uint longest[CLASSES];
    uint list_starts[CLASSES + 1u];
} push;

// First the workgroup's segments of each class, then where its entries start.
shared uint listed[CLASSES];
shared uint tiles;

uint class_of(uint len) {
    uint found = CLASSES - 1u;
    UNROLLED_FOR(back, CLASSES) {
        found = len <= push.longest[CLASSES - 1u - back] ? CLASSES - 1u - back : found;
    }
    return found;
}

// Its start and end. An index into push constants must be the same in every invocation.
uvec2 list_of(uint kind) {
    uvec2 list = uvec2(0u);
    UNROLLED_FOR(other, CLASSES) {
        uvec2 ends = uvec2(push.list_starts[other], push.list_starts[other + 1u]);
        list = other == kind ? ends : list;
    }
    return list;
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    uint segment = workgroup_index() * WORKGROUP + thread;
    if (thread < CLASSES) {
        listed[thread] = 0u;
    }
    if (thread == 0u) {
        tiles = 0u;
    }
    bool exists = segment < part_count(push.extent, state.len);
    uvec2 bounds = exists ? part_bounds(push.extent, segment, state.len) : uvec2(0u);
    if (bounds.y < bounds.x) {
        atomicOr(state.disordered, 1u);
    }
    uint len = max(bounds.y, bounds.x) - bounds.x;
    uint kind = class_of(len);
    bool has_work = len >= push.shortest;
    barrier();
    uint slot = has_work ? atomicAdd(listed[kind], 1u) : 0u;
    if (has_work && kind == CLASSES - 1u) {
        atomicAdd(tiles, ceil_div(len, push.tile));
    }
    barrier();
    if (thread < CLASSES && listed[thread] != 0u) {
        listed[thread] = atomicAdd(state.class_counts[thread], listed[thread]);
    }
    if (thread == CLASSES && tiles != 0u) {
        atomicAdd(state.long_tiles, tiles);
    }
    barrier();
    // Only segments that overlap can overfill a list, and then nothing is sorted.
    slot += listed[kind];
    uvec2 list = list_of(kind);
    if (has_work && slot < list.y - list.x) {
        lists[list.x + slot] = uvec2(bounds.x, len);
    }
}
