// Turns offsets into a bit for each element, so that no tile has to search them. One dispatch
// clears the bits, and the next has an invocation for each segment. The length counts segments.
// Reads: offsets. Writes: marks.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "marks.glsl"
#include "../tile/extent.glsl"

layout(binding = 1) buffer Marks { Covered covered; uint marks[]; };
layout(push_constant) uniform Push {
    Extent extent;
    uint clears;
} push;

void main() {
    uint index = workgroup_index() * WORKGROUP + gl_LocalInvocationIndex;
    if (push.clears != 0u) {
        if (index < ceil_div(push.extent.capacity, 32u)) {
            marks[index] = 0u;
        }
        return;
    }
    uint segments = extent_len();
    if (index == 0u) {
        uint end = min(offset_of(push.extent, segments), push.extent.capacity);
        uint begin = offset_of(push.extent, 0u);
        covered = Covered(begin < end ? end : 0u, begin);
    }
    if (index < segments) {
        uint head = offset_of(push.extent, index);
        if (head < push.extent.capacity) {
            atomicOr(marks[head / 32u], 1u << head % 32u);
        }
    }
}
