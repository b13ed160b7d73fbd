// Writes: target, zeros.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"

layout(constant_id = 1) const uint ROWS = 8;

layout(binding = 0) writeonly buffer Target { uint target[]; };
layout(push_constant) uniform Push { uint target_at, words; } push;

void main() {
    UNROLLED_FOR(row, ROWS) {
        uint word = (workgroup_index() * ROWS + row) * WORKGROUP + gl_LocalInvocationIndex;
        if (word < push.words) {
            target[push.target_at + word] = 0u;
        }
    }
}
