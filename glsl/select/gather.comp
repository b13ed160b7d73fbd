// Copies the elements that a list of indices names. An index past the source gives zeros.
// Reads: order, source. Writes: target.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"

// The elements of a workgroup, and the words of an element.
layout(constant_id = 1) const uint TILE = 1024;
layout(constant_id = 2) const uint WORDS = 1;
const uint BATCH = 4u;

layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) writeonly buffer Target { uint target[]; };
layout(binding = 2) readonly buffer Order { uint order[]; };
layout(push_constant) uniform Push {
    uint device_len_at, len, len_on_device;
    uint source_at, target_at, order_at, source_len;
} push;
#include "vkprim/given_len.glsl"

shared uint indices[TILE];

uint fetch(uint word) {
    uint index = indices[word / WORDS];
    if (index >= push.source_len) {
        return 0u;
    }
    return source[push.source_at + index * WORDS + word % WORDS];
}

void main() {
    uint len = given_len();
    if (workgroup_index() >= ceil_div(len, TILE)) {
        return;
    }
    uint first = workgroup_index() * TILE;
    uint count = min(TILE, len - first);
    for (uint i = gl_LocalInvocationIndex; i < count; i += WORKGROUP) {
        indices[i] = order[push.order_at + first + i];
    }
    barrier();
    // An invocation per word, so that accesses coalesce for elements of any size.
    uint words = count * WORDS;
    for (uint word = gl_LocalInvocationIndex; word < words; word += BATCH * WORKGROUP) {
        uint moved[BATCH];
        UNROLLED_FOR(i, BATCH) {
            moved[i] = word + i * WORKGROUP < words ? fetch(word + i * WORKGROUP) : 0u;
        }
        UNROLLED_FOR(i, BATCH) {
            if (word + i * WORKGROUP < words) {
                target[push.target_at + first * WORDS + word + i * WORKGROUP] = moved[i];
            }
        }
    }
}
