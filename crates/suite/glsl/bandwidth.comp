// Copies or only reads a buffer, as fast as the device can: the limit for every other kernel.
// Reads: source. Writes: target; without COPY, only the words that are not `fill`.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"

layout(constant_id = 1) const uint ROWS = 4;
layout(constant_id = 2) const bool COPY = true;

layout(binding = 0) readonly buffer Source { uvec4 source[]; };
layout(binding = 1) writeonly buffer Target { uvec4 target[]; };
layout(push_constant) uniform Push { uint len; uint fill; } push;

void main() {
    uint first = workgroup_index() * WORKGROUP * ROWS + gl_LocalInvocationIndex;
    uvec4 words[ROWS];
    UNROLLED_FOR(row, ROWS) {
        words[row] = source[min(first + row * WORKGROUP, push.len - 1u)];
    }
    UNROLLED_FOR(row, ROWS) {
        uint index = first + row * WORKGROUP;
        if (index < push.len && (COPY || words[row] != uvec4(push.fill))) {
            target[index] = words[row];
        }
    }
}
