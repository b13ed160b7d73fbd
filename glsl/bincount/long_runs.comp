// Adds the next stretch of each long run, in order. The sum so far waits in the target, so that no
// dispatch runs for long. The workgroup fetches the terms, and one invocation adds them.
// Workgroup i looks at term i * spacing. Every run that reaches this stretch is longer than the
// spacing, so it has such a term, and its first takes it.
// Reads: keys, terms, runs, total. Adds to: target.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"

layout(binding = 1) readonly buffer Keys { uint keys[]; };
layout(binding = 4) readonly buffer Total { uint total; };
// A run is cut into equal stretches: at most `stretches`, of at least `span` terms.
layout(push_constant) uniform Push { uint target_at, stretch, stretches, span, zero; } push;
#include "ordered_add.glsl"
#include "terms.glsl"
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
    // One NaN or infinity must not send the rest of its run down the slow path.
    if (wild_chunk != number && infinities_in(sum) != 0u) {
        return sum_of_infinities(infinities_in(sum));
    }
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
    uint spacing = max(SHORT_RUN, push.stretch * push.span);
    if (workgroup_index() >= ceil_div(total, spacing)) {
        return;
    }
    uint seen = workgroup_index() * spacing;
    uint bin = keys[seen];
    uvec2 run = runs[bin];
    uint span = max(push.span, ceil_div(run.y - run.x, push.stretches));
    uint skip = push.stretch * span;
    if (run.y - run.x <= max(SHORT_RUN, skip) || seen - run.x >= spacing) {
        return;
    }
    bool adds = gl_LocalInvocationIndex == 0u;
    bool hardware = hardware_rounds_to_even();
    uvec2 sum = uvec2(0u);
    if (adds) {
        wild_chunk = 0u;
        sum = load_bin(bin);
    }
    uint end = min(run.x + skip + span, run.y);
    for (uint first = run.x + skip, number = 1u; first < end; first += CHUNK, ++number) {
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
