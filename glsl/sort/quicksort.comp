// Sorts one segment, or the whole input, in one workgroup.
// Reads: source keys, offsets. Writes: target keys. Reads and writes: values, scratch.
#version 450
#include "items.glsl"
#include "line.glsl"
#include "segments.glsl"

void main() {
    if (workgroup_index() >= segment_count()) {
        return;
    }
    uvec2 bounds = segment_bounds(workgroup_index());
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
