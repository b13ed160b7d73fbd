// Repeats a pattern of words over a range of bytes. Each workgroup takes every so many tiles.
// Reads: the device length. Writes: target.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "../tile/extent.glsl"

const uint ROWS = 8u;
const uint MOST_WORDS = 16u;

layout(constant_id = 1) const uint ELEMENT_BYTES = 4u;
// The words after which elements and words start together again.
layout(constant_id = 2) const uint PERIOD = 1u;

layout(binding = 0) buffer Target { uint target[]; };
layout(push_constant) uniform Push {
    uint target_at;
    Extent extent;
    // The bytes of the first word that lie before the range.
    uint lead;
    uint workgroups;
    uint pattern[MOST_WORDS];
} push;

// An index into push constants must be the same in every invocation.
uint pattern_at(uint word) {
    uint value = 0u;
    UNROLLED_FOR(place, PERIOD) {
        value = word % PERIOD == place ? push.pattern[place] : value;
    }
    return value;
}

// The bits of `word` that lie in the range, which ends at byte `end`.
uint bits_in_range(uint word, uint end) {
    uint from_start = word == 0u ? ~0u << 8u * push.lead : ~0u;
    uint to_end = word == end / 4u ? ~(~0u << 8u * (end % 4u)) : ~0u;
    return from_start & to_end;
}

void store(uint word, uint end) {
    uint mask = ELEMENT_BYTES % 4u == 0u ? ~0u : bits_in_range(word, end);
    if (mask == ~0u) {
        target[push.target_at + word] = pattern_at(word);
    } else {
        // The other bytes are a neighbour's, who may be writing them.
        atomicAnd(target[push.target_at + word], ~mask);
        atomicOr(target[push.target_at + word], pattern_at(word) & mask);
    }
}

void main() {
    uint end = push.lead + extent_len() * ELEMENT_BYTES;
    uint words = ceil_div(end, 4u);
    uint tiles = workgroup_index() < push.workgroups ? ceil_div(words, ROWS * WORKGROUP) : 0u;
    for (uint tile = workgroup_index(); tile < tiles; tile += push.workgroups) {
        UNROLLED_FOR(row, ROWS) {
            uint word = (tile * ROWS + row) * WORKGROUP + gl_LocalInvocationIndex;
            if (word < words) {
                store(word, end);
            }
        }
    }
}
