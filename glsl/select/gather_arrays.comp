// A gather from two or three arrays of whole words, which reads each index once for them all. An
// index past the shortest source gives zeros.
// Reads: order, sources. Writes: targets.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "../tile/extent.glsl"

// The elements of a workgroup.
layout(constant_id = 1) const uint TILE = 1024;
// The words of an element of each array. The third may have none.
layout(constant_id = 5) const uint FIRST_SIZE = 1;
layout(constant_id = 6) const uint SECOND_SIZE = 1;
layout(constant_id = 7) const uint THIRD_SIZE = 1;

layout(binding = 0) readonly buffer FirstSource { uint first_source[]; };
layout(binding = 1) writeonly buffer FirstTarget { uint first_target[]; };
layout(binding = 3) readonly buffer SecondSource { uint second_source[]; };
layout(binding = 4) writeonly buffer SecondTarget { uint second_target[]; };
layout(binding = 5) readonly buffer ThirdSource { uint third_source[]; };
layout(binding = 6) writeonly buffer ThirdTarget { uint third_target[]; };
layout(push_constant) uniform Push {
    Extent extent;
    uint first_source_at, second_source_at, third_source_at;
    uint first_target_at, second_target_at, third_target_at;
    uint order_at, source_len, named_row_len;
} push;

#define NAMED_LEN push.source_len
#include "indices.glsl"
const uint LIST_LEN = TILE;
#include "../tile/list.glsl"
#include "named_tiles.glsl"

// The loads that an invocation keeps in flight.
const uint BATCH = 4u;

// These three are called with a constant for `array`.
uint load_word(uint array, uint word) {
    if (array == 0u) {
        return first_source[push.first_source_at + word];
    }
    if (array == 1u) {
        return second_source[push.second_source_at + word];
    }
    return third_source[push.third_source_at + word];
}

void store_word(uint array, uint word, uint bits) {
    if (array == 0u) {
        first_target[push.first_target_at + word] = bits;
    } else if (array == 1u) {
        second_target[push.second_target_at + word] = bits;
    } else {
        third_target[push.third_target_at + word] = bits;
    }
}

// An invocation per word, as in copy_words.glsl.
void copy_array(uint array, uint size, uint first, uint count) {
    uint words = count * size;
    for (uint word = gl_LocalInvocationIndex; word < words; word += BATCH * WORKGROUP) {
        uint moved[BATCH];
        UNROLLED_FOR(i, BATCH) {
            uint at = word + i * WORKGROUP;
            uint index = at < words ? LISTED(at / size) : NOWHERE;
            moved[i] = index < push.source_len ? load_word(array, index * size + at % size) : 0u;
        }
        UNROLLED_FOR(i, BATCH) {
            if (word + i * WORKGROUP < words) {
                store_word(array, first * size + word + i * WORKGROUP, moved[i]);
            }
        }
    }
}

void copy_tile(uint first, uint count) {
    copy_array(0u, FIRST_SIZE, first, count);
    copy_array(1u, SECOND_SIZE, first, count);
    if (THIRD_SIZE != 0u) {
        copy_array(2u, THIRD_SIZE, first, count);
    }
}
