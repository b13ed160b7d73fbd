// Sorts one segment, or the whole input, in one workgroup.
// Reads: source keys, offsets. Writes: target keys. Reads and writes: values, scratch.
#version 450
// Longer segments are left to the merge sort.
#define OWN_ARGUMENT longest
#include "items.glsl"
#include "line.glsl"

void main() {
    // The first word of the state.
    uint len = push.items.has_source_values != 0u ? spare[0]
                                                  : source_values[push.items.source_values_at];
    if (workgroup_index() >= part_count(push.extent, len)) {
        return;
    }
    uvec2 bounds = part_bounds(push.extent, workgroup_index(), len);
    if (bounds.y <= bounds.x || bounds.y - bounds.x > push.longest) {
        return;
    }
    for (uint index = bounds.x + vkp_thread; index < bounds.y; index += WORKGROUP) {
        vkp_take(index);
    }
    vkp_line = uvec2(bounds.x, 1u);
    vkp_quicksort(0u, bounds.y - bounds.x);
    for (uint index = bounds.x + vkp_thread; index < bounds.y; index += WORKGROUP) {
        vkp_give(first_side[index], index, bounds.x);
    }
}
