// Makes up to DEPTH levels of a pyramid, one tile to a workgroup. An invocation makes the first two
// from 4 x 4 texels in registers, and the rest go through shared memory. A step is a level, counted
// from the one that this dispatch reads.
// Reads: image, or carry after the first dispatch. Writes: the levels, and carry for the next one.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"

layout(constant_id = 1) const uint DEPTH = 5;
layout(constant_id = 2) const uint SLOTS = 1;
// The slot from which the odd steps lie. The even ones start at 0.
layout(constant_id = 3) const uint ODD_SLOTS = 0;
layout(constant_id = 4) const bool FROM_TEXTURE = true;
// Whether step 0 is written too.
layout(constant_id = 5) const bool COPIES = false;

layout(push_constant) uniform Push {
    uvec2 origin, size;
    // The level of step 0, and the last step that is wanted.
    uint base, steps;
    // Where in `carry` step 0 lies, and where step DEPTH goes if `carries` is set.
    uint carried, carry_to, carries;
    // The bits of the texture's channels, if it is known to be normalized. Otherwise 0.
    uint source_unorm_bits;
    uint params[16];
} push;

#include "vkprim/texel.glsl"
#include "geometry.glsl"
#include "images.glsl"
#ifdef VKP_CUSTOM
#include "custom.glsl"
#else
#include "built_in.glsl"
#endif

// The texels of the step below that are in shared memory.
Rectangle held;

Result stored(uint step, uvec2 at, Result result) {
    if (step <= push.steps && (step != 0u || COPIES)) {
        uvec2 extent = covered(step, at);
        store(step - uint(!COPIES), at, finished(result, extent.x * extent.y));
    }
    return result;
}

// Declares `result`, and folds into it the texels below `at`, row by row.
#define FOLD(result, step, at, child) \
    Result result; \
    if (is_whole(step, at)) { \
        result = weighed(child(step - 1u, 2u * at), 0.25); \
        result = combine(result, weighed(child(step - 1u, 2u * at + uvec2(1, 0)), 0.25)); \
        result = combine(result, weighed(child(step - 1u, 2u * at + uvec2(0, 1)), 0.25)); \
        result = combine(result, weighed(child(step - 1u, 2u * at + uvec2(1, 1)), 0.25)); \
    } else { \
        FOLD_AT_EDGE(result, step, at, child) \
    }

// An edge has 1 to 3 children each way, which cover unequal parts of the source.
#define FOLD_AT_EDGE(result, step, at, child) \
    Rectangle children = below(step, Rectangle(at, uvec2(1u)), step - 1u); \
    [[dont_unroll]] for (uint i = 0u; i < area(children); ++i) { \
        uvec2 place = place_in(children, i); \
        Result next = weighed(child(step - 1u, place), share(step, at, place)); \
        result = i == 0u ? next : combine_at_edge(result, next); \
    }

Result read_source(uvec2 at) {
    if (FROM_TEXTURE) {
        return loaded(fetch(at), push.origin + at);
    }
    return read_carry(push.carried + at.y * size_of(0u).x + at.x);
}

Result source_texel(uint step, uvec2 at) {
    return stored(0u, at, read_source(at));
}

Result first_step_at_edge(uint step, uvec2 at) {
    Result result;
    FOLD_AT_EDGE(result, 1u, at, source_texel)
    return stored(1u, at, result);
}

Result quarters_joined(Result quarters[4]) {
    Result result = weighed(quarters[0], 0.25);
    UNROLLED_FOR(i, 3u) {
        result = combine(result, weighed(quarters[i + 1u], 0.25));
    }
    return result;
}

uvec2 quarter(uvec2 at, uint i) {
    return 2u * at + uvec2(i % 2u, i / 2u);
}

// Nearly all of the work. It has no branch between its reads, so that all are in flight together.
Result whole_second_step(uvec2 at) {
    Result halves[4];
    UNROLLED_FOR(i, 4u) {
        Result texels[4];
        UNROLLED_FOR(j, 4u) {
            texels[j] = read_source(quarter(quarter(at, i), j));
        }
        UNROLLED_FOR(j, 4u) {
            if (COPIES) store(0u, quarter(quarter(at, i), j), finished(texels[j], 1u));
        }
        halves[i] = quarters_joined(texels);
    }
    if (push.steps >= 1u) {
        UNROLLED_FOR(i, 4u) {
            store(uint(COPIES), quarter(at, i), finished(halves[i], 4u << 2u * push.base));
        }
    }
    return quarters_joined(halves);
}

Result second_step(uvec2 at) {
    if (is_whole(2u, at)) {
        return whole_second_step(at);
    }
    Result result;
    FOLD_AT_EDGE(result, 2u, at, first_step_at_edge)
    return result;
}

uint first_slot(uint step) {
    return step % 2u * ODD_SLOTS;
}

Result held_texel(uint step, uvec2 at) {
    uvec2 within = at - held.corner;
    return take(first_slot(step) + within.y * held.size.x + within.x);
}

// Stores texel `index` of a step of the tile, and leaves it where the next step finds it.
void pass_on(uint step, uint index, uvec2 at, Result result) {
    stored(step, at, result);
    if (step < DEPTH) {
        put(first_slot(step) + index, result);
    } else if (push.carries != 0u) {
        write_carry(push.carry_to + at.y * size_of(DEPTH).x + at.x, result);
    }
}

void main() {
    uvec2 tiles = tiles_each_way();
    if (workgroup_index() >= tiles.x * tiles.y) {
        return;
    }
    // Backwards, since the last row of tiles has up to twice the work and should not start last.
    Rectangle top = top_of_tile(tiles, tiles.x * tiles.y - 1u - workgroup_index());

    held = below(DEPTH, top, 2u);
    for (uint index = gl_LocalInvocationIndex; index < area(held); index += WORKGROUP) {
        uvec2 at = place_in(held, index);
        pass_on(2u, index, at, second_step(at));
    }
    [[dont_unroll]] for (uint step = 3u; step <= min(DEPTH, push.steps); ++step) {
        barrier();
        Rectangle part = below(DEPTH, top, step);
        for (uint index = gl_LocalInvocationIndex; index < area(part); index += WORKGROUP) {
            uvec2 at = place_in(part, index);
            FOLD(result, step, at, held_texel)
            pass_on(step, index, at, result);
        }
        held = part;
    }
}
