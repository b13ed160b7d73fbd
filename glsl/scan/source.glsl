// The input of a scan, and the total of a whole tile of it.

#define VKP_NAME workgroup_total
#define VKP_TYPE Result
#define VKP_COMBINE combine
#include "vkprim/reduce.glsl"

#ifdef VKP_CUSTOM

#define ELEMENTS_BINDING 0
#define ELEMENTS source
#include "../tile/elements.glsl"

Result load_at(uint index) {
    return VKP_LOAD(element_at(push.arrays.source_at, index), index);
}

// Each invocation takes neighbouring elements, since the operator need not commute.
Result tile_total(uint tile) {
    uint first = tile * TILE + gl_LocalInvocationIndex * ROWS;
    Result sum = identity();
    UNROLLED_FOR(row, ROWS) {
        sum = combine(sum, load_at(first + row));
    }
    return workgroup_total(sum);
}

#else

layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 0) readonly buffer SourceQuads { uvec4 source_quads[]; };

// The four words from `word`, a multiple of four, with the identity from `end` on.
uvec4 load_quad(uint word, uint end) {
    uvec4 quad = WIDE ? finish(identity()).xyxy : finish(identity()).xxxx;
    UNROLLED_FOR(i, 4u) {
        if (word + i < end) {
            quad[i] = source[push.arrays.source_at + word + i];
        }
    }
    return quad;
}

Result quad_total(uvec4 quad) {
    Result sum = load(number_in(quad, 0u));
    UNROLLED_FOR(place, NUMBERS_PER_QUAD - 1u) {
        sum = combine(sum, load(number_in(quad, place + 1u)));
    }
    return sum;
}

Result tile_total(uint tile) {
    uint first = tile * WORKGROUP * ROWS + gl_LocalInvocationIndex;
    Result sum = identity();
    if (push.arrays.source_at % 4u == 0u) {
        for (uint row = 0u; row < ROWS; ++row) {
            uvec4 quad = source_quads[push.arrays.source_at / 4u + first + row * WORKGROUP];
            sum = combine(sum, quad_total(quad));
        }
    } else {
        for (uint row = 0u; row < ROWS; ++row) {
            sum = combine(sum, quad_total(load_quad(4u * (first + row * WORKGROUP), ~0u)));
        }
    }
    return workgroup_total(sum);
}

#endif
