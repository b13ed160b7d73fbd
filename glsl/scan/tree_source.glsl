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

// A bit for each element of the leaf that starts at `first`.
uint heads_from(uint first, uint len) {
    uint heads = 0u;
    if (RESTART == EACH_ROW) {
        uint column = first % push.row_len;
        uint next = column == 0u ? 0u : push.row_len - column;
        UNROLLED_FOR(i, RUN) {
            heads |= next == i ? 1u << i : 0u;
            next += next == i ? push.row_len : 0u;
        }
    } else if (RESTART == AT_MARKS) {
        heads = marks[min(first, len - 1u) / 32u] >> first % 32u & (1u << RUN) - 1u;
    }
    return heads;
}

#ifdef VKP_CUSTOM

layout(binding = 0) readonly buffer Source { Element source[]; };

Result load_at(uint index) {
    return VKP_LOAD(source[push.source_at + index], index);
}

#else

layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 0) readonly buffer SourceTwos { uvec2 source_twos[]; };
layout(binding = 0) readonly buffer SourceQuads { uvec4 source_quads[]; };

Result load_at(uint index) {
    uint at = push.source_at + index * NUMBER_WORDS;
    return load(uvec2(STORED_WORD(source, at), WIDE ? source[at + 1u] : 0u));
}

// One load for each leaf.
void load_aligned_tile(uint tile) {
    UNROLLED_FOR(row, ROWS) {
        uint at = push.source_at / 4u + tile * LEAVES + leaf_of(row);
        uvec4 quad = HALVES ? source_twos[at].xxyy : source_quads[at];
        UNROLLED_FOR(i, RUN) {
            uvec2 number = HALVES ? uvec2(widened(quad[i], i), 0u) : number_in(quad, i);
            held[row * RUN + i] = load(number);
        }
    }
}

#endif

void load_tile(uint tile, uint len) {
#ifndef VKP_CUSTOM
    if (push.source_at % 4u == 0u && tile < len / TILE) {
        load_aligned_tile(tile);
        return;
    }
#endif
    UNROLLED_FOR(row, ROWS) {
        UNROLLED_FOR(i, RUN) {
            held[row * RUN + i] = identity();
            if (first_of(tile, row) + i < len) {
                held[row * RUN + i] = load_at(first_of(tile, row) + i);
            }
        }
    }
}
