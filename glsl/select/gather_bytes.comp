// As gather.comp, for elements that are not whole words. Each invocation puts one word together.
// Reads: order, source. Writes: target.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"

// The elements of a workgroup, and the bytes of an element.
layout(constant_id = 1) const uint TILE = 1024;
layout(constant_id = 2) const uint BYTES = 1;

layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) buffer Target { uint target[]; };
layout(binding = 2) readonly buffer Order { uint order[]; };
layout(push_constant) uniform Push {
    uint device_len_at, len, len_on_device;
    uint source_at, target_at, order_at, source_len;
    // The bytes of the first word that lie before the slice.
    uint source_lead, target_lead;
} push;
#include "vkprim/given_len.glsl"

// Byte `at` of the result.
uint fetch(uint at) {
    uint index = order[push.order_at + at / BYTES];
    if (index >= push.source_len) {
        return 0u;
    }
    uint from = push.source_lead + index * BYTES + at % BYTES;
    return (source[push.source_at + from / 4u] >> (8u * (from % 4u))) & 0xFFu;
}

// A word at either end is shared with another tile, or with bytes that are not ours.
void store(uint word, uint bits, uint mask) {
    if (mask == ~0u) {
        target[push.target_at + word] = bits;
    } else {
        atomicAnd(target[push.target_at + word], ~mask);
        atomicOr(target[push.target_at + word], bits);
    }
}

void main() {
    uint len = given_len();
    if (workgroup_index() >= ceil_div(len, TILE)) {
        return;
    }
    uint first = workgroup_index() * TILE;
    uint start = push.target_lead + first * BYTES;
    uint end = start + min(TILE, len - first) * BYTES;
    for (uint word = start / 4u + gl_LocalInvocationIndex; word < ceil_div(end, 4u); word += WORKGROUP) {
        uint bits = 0u;
        uint mask = 0u;
        UNROLLED_FOR(part, 4u) {
            uint at = 4u * word + part;
            if (at >= start && at < end) {
                bits |= fetch(at - push.target_lead) << (8u * part);
                mask |= 0xFFu << (8u * part);
            }
        }
        store(word, bits, mask);
    }
}
