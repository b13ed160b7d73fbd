// Computes the key of each element.
// Reads: source. Writes: keys, count.
#version 450
#include "common.glsl"

const uint TILE = WORKGROUP * ITEMS;

void main() {
    uint len = extent_len();
    uint first = workgroup_index() * TILE + gl_LocalInvocationIndex;
    if (first == 0u) {
        count[push.count_at] = min(len, push.most_results);
    }
    if (first >= len) {
        return;
    }
    // Items past the end repeat the last element, so that no load has a branch and all are in flight
    // at once.
    Key computed[ITEMS];
    UNROLLED_FOR(item, ITEMS) {
        uint index = min(first + item * WORKGROUP, len - 1u);
        computed[item] = VKP_KEY(element_at(push.source_at, index), index);
    }
    UNROLLED_FOR(item, ITEMS) {
        if (first + item * WORKGROUP < len) {
            keys[first + item * WORKGROUP] = computed[item];
        }
    }
}
