// Turns offsets into a bit for each element, so that no tile has to search them. One dispatch
// clears the bits, and the next has an invocation for each segment. The length counts segments.
// Reads: offsets. Writes: marks.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "marks.glsl"

layout(binding = 0) readonly buffer Offsets { uint offsets[]; };
layout(binding = 1) buffer Marks { Covered covered; uint marks[]; };
layout(push_constant) uniform Push {
    uint device_len_at, len, len_on_device;
    uint offsets_at, capacity, clears;
} push;
#include "vkprim/given_len.glsl"

void main() {
    uint index = workgroup_index() * WORKGROUP + gl_LocalInvocationIndex;
    if (push.clears != 0u) {
        if (index < ceil_div(push.capacity, 32u)) {
            marks[index] = 0u;
        }
        return;
    }
    uint segments = given_len();
    if (index == 0u) {
        uint end = min(offsets[push.offsets_at + segments], push.capacity);
        uint begin = offsets[push.offsets_at];
        covered = Covered(begin < end ? end : 0u, begin);
    }
    if (index < segments) {
        uint head = offsets[push.offsets_at + index];
        if (head < push.capacity) {
            atomicOr(marks[head / 32u], 1u << head % 32u);
        }
    }
}
