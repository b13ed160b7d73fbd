// A tile of the input in registers, and its heads. An invocation's leaves are a workgroup apart.
#include "marks.glsl"

layout(binding = 5) readonly buffer Marks { Covered covered; uint marks[]; };

// Each leaf's elements in turn, with the identity past the end.
Result held[ROWS * RUN];

uint leaf_of(uint row) {
    return row * WORKGROUP + gl_LocalInvocationIndex;
}

uint first_of(uint tile, uint row) {
    return tile * TILE + leaf_of(row) * RUN;
}

// A bit for each of `count` elements from a row's `column` on, set where a row begins.
uint row_heads(uint column, const uint count) {
    uint heads = 0u, next = column == 0u ? 0u : push.extent.row_len - column;
    UNROLLED_FOR(i, count) {
        heads |= next == i ? 1u << i : 0u;
        next += next == i ? push.extent.row_len : 0u;
    }
    return heads;
}

// A bit for each element of the leaf that starts at `first`.
uint heads_from(uint first, uint len) {
    uint heads = 0u;
    if (RESTART == EACH_ROW) {
        heads = row_heads(first % push.extent.row_len, RUN);
    } else if (RESTART == AT_MARKS) {
        heads = marks[min(first, len - 1u) / 32u] >> first % 32u & (1u << RUN) - 1u;
    }
    return heads;
}

#ifdef VKP_CUSTOM

#define ELEMENTS_BINDING 0
#define ELEMENTS source
#include "../tile/elements.glsl"

Result load_at(uint index) {
    return VKP_LOAD(element_at(push.arrays.source_at, index), index);
}

#else

layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 0) readonly buffer SourceTwos { uvec2 source_twos[]; };
layout(binding = 0) readonly buffer SourceQuads { uvec4 source_quads[]; };

Result load_at(uint index) {
    uint at = push.arrays.source_at + index * NUMBER_WORDS;
    return load(uvec2(STORED_WORD(source, at), WIDE ? source[at + 1u] : 0u));
}

// One load, for a full leaf that is the `at`th of the binding.
void load_aligned_leaf(uint row, uint at) {
    uvec4 quad = HALVES ? source_twos[at].xxyy : source_quads[at];
    UNROLLED_FOR(i, RUN) {
        uvec2 number = HALVES ? uvec2(widened(quad[i], i), 0u) : number_in(quad, i);
        held[row * RUN + i] = load(number);
    }
}

#endif

// The elements from `first` on, as far as they come before `end`.
void load_leaf_elements(uint row, uint first, uint end) {
    UNROLLED_FOR(i, RUN) {
        held[row * RUN + i] = identity();
        if (first + i < end) {
            held[row * RUN + i] = load_at(first + i);
        }
    }
}

// The same, in one load where the leaf allows it.
void load_leaf(uint row, uint first, uint end) {
#ifndef VKP_CUSTOM
    uint at = push.arrays.source_at + first * NUMBER_WORDS;
    if (at % 4u == 0u && first + RUN <= end) {
        load_aligned_leaf(row, at / 4u);
        return;
    }
#endif
    load_leaf_elements(row, first, end);
}

void load_tile(uint tile, uint len) {
#ifndef VKP_CUSTOM
    if (push.arrays.source_at % 4u == 0u && tile < len / TILE) {
        UNROLLED_FOR(row, ROWS) {
            load_aligned_leaf(row, push.arrays.source_at / 4u + tile * LEAVES + leaf_of(row));
        }
        return;
    }
#endif
    UNROLLED_FOR(row, ROWS) {
        load_leaf_elements(row, first_of(tile, row), len);
    }
}
