// A user's kernel, for the recorder's cases.
// Reads: source. Writes: target = source * FACTOR + amount.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"

layout(constant_id = 1) const uint FACTOR = 1;

layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) writeonly buffer Target { uint target[]; };
layout(push_constant) uniform Push { uint source_at; uint target_at; uint len; uint amount; } push;

void main() {
    uint index = workgroup_index() * WORKGROUP + gl_LocalInvocationIndex;
    if (index < push.len) {
        target[push.target_at + index] = source[push.source_at + index] * FACTOR + push.amount;
    }
}
