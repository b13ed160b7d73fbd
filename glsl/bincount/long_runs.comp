// Adds the next stretch of each long run, in order. The sum so far waits in the target, so that no
// dispatch runs for long. The workgroup fetches the terms, and one invocation adds them.
// Workgroup i looks at term i * SHORT_RUN: every long run has such a term, and its first takes it.
// Reads: keys, terms, runs, total. Adds to: target.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"

layout(binding = 1) readonly buffer Keys { uint keys[]; };
layout(binding = 4) readonly buffer Total { uint total; };
// The stretch is terms `skip` to `skip + span` of each run.
layout(push_constant) uniform Push { uint target_at, skip, span, zero; } push;
#include "ordered_add.glsl"
#include "target.glsl"

const uint CHUNK_QUADS = 256u;
const uint CHUNK = CHUNK_QUADS * NUMBERS_PER_QUAD;
const uint BATCH = 8u;

shared uvec4 chunk[CHUNK_QUADS];
// The number, counting from 1, of the last chunk that had a term which is not tame.
shared uint wild_chunk;

void fetch_chunk(uint first, uint end, uint number) {
    bool tame = true;
    UNROLLED_FOR(row, CHUNK_QUADS / WORKGROUP) {
        uint quad = row * WORKGROUP + gl_LocalInvocationIndex;
        uvec4 words;
        UNROLLED_FOR(place, NUMBERS_PER_QUAD) {
            uvec2 term = load_term(first + quad * NUMBERS_PER_QUAD + place, end);
            set_number(words, place, term);
            tame = is_tame(term) && tame;
        }
        chunk[quad] = words;
    }
    if (!tame) {
        atomicMax(wild_chunk, number);
    }
}

uvec2 add_chunk(uvec2 sum, uint number, bool hardware) {
    if (hardware && wild_chunk != number && may_start_from(sum)) {
        for (uint first = 0u; first < CHUNK_QUADS; first += BATCH) {
            UNROLLED_FOR(i, BATCH) {
                uvec4 words = chunk[first + i];
                UNROLLED_FOR(place, NUMBERS_PER_QUAD) {
                    sum = add_numbers(sum, number_in(words, place));
                }
            }
        }
        return without_negative_zero(sum);
    }
    [[dont_unroll]] for (uint i = 0u; i < CHUNK; ++i) {
        sum = add_one(sum, number_in(chunk[i / NUMBERS_PER_QUAD], i % NUMBERS_PER_QUAD), hardware);
    }
    return sum;
}

void main() {
    if (workgroup_index() >= ceil_div(total, SHORT_RUN)) {
        return;
    }
    uint seen = workgroup_index() * SHORT_RUN;
    uint bin = keys[seen];
    uvec2 run = runs[bin];
    if (run.y - run.x <= max(SHORT_RUN, push.skip) || seen - run.x >= SHORT_RUN) {
        return;
    }
    bool adds = gl_LocalInvocationIndex == 0u;
    bool hardware = hardware_rounds_to_even();
    uvec2 sum = uvec2(0u);
    if (adds) {
        wild_chunk = 0u;
        sum = load_bin(bin);
    }
    uint end = min(run.x + push.skip + push.span, run.y);
    for (uint first = run.x + push.skip, number = 1u; first < end; first += CHUNK, ++number) {
        barrier();
        fetch_chunk(first, end, number);
        barrier();
        if (adds) {
            sum = add_chunk(sum, number, hardware);
        }
    }
    if (adds) {
        store_bin(bin, sum);
    }
}
