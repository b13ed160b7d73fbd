// Finds the segment that holds the first element of each tile but the first. An invocation for each
// tile, so that all searches wait for memory at once. The length counts segments.
// Reads: offsets, covered (from marks). Writes: parts.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "marks.glsl"
#include "part_range.glsl"
#include "../tile/extent.glsl"

layout(binding = 4) writeonly buffer Parts { Part parts[]; };
layout(binding = 5) readonly buffer Marks { Covered covered; };
layout(push_constant) uniform Push {
    Extent extent;
    uint tile_len;
} push;

// Even where offsets decrease, the result lies round `index` and within what is covered.
Part segment_holding(uint index) {
    if (index < covered.begin) {
        return Part(covered.begin, covered.begin);
    }
    Part part = Part(covered.begin, covered.end);
    uint low = 0u, high = extent_len();
    while (high - low > 1u) {
        uint middle = low + (high - low) / 2u;
        uint offset = offset_of(push.extent, middle);
        if (offset <= index) {
            low = middle;
            part.begin = max(offset, part.begin);
        } else {
            high = middle;
            part.end = min(offset, part.end);
        }
    }
    return part;
}

void main() {
    uint tile = workgroup_index() * WORKGROUP + gl_LocalInvocationIndex + 1u;
    if (tile < ceil_div(covered.end, push.tile_len)) {
        parts[tile - 1u] = segment_holding(tile * push.tile_len);
    }
}
