// The input buffer of a reduction.
// fold_tile adds one invocation's share of the elements from begin to end to its sums. The whole
// workgroup calls it. fold_ragged does the same for a team, and a range that starts anywhere;
// invocations past the team's last add nothing.

#include "../tile/halves.glsl"

// For a custom operator: the runs of neighbouring elements that an invocation loads from a tile.
layout(constant_id = 17) const uint BANDS = 1;

uint team_size(uint len);

#ifdef VKP_CUSTOM

#define ELEMENTS_BINDING 0
#define ELEMENTS source
#include "../tile/elements.glsl"
const uint ELEMENTS_PER_QUAD = 1u;

shared Result run_sums[BANDS > 1u ? BANDS * WORKGROUP : 1u];

Result load_at(uint index) {
    return VKP_LOAD(element_at(push.source_at, index), index);
}

void fold_ragged(uint begin, uint end, uint thread, uint threads) {
    Share share = share_of(begin, end, thread, threads);
    for (uint index = share.first; index < share.end; index += share.step) {
        sums[0] = combine(sums[0], load_at(index));
    }
}

// Short runs keep a subgroup's loads within few cache lines. Their sums then change hands, so that
// each invocation ends up with neighbouring ones.
void fold_tile(uint begin, uint end) {
    const uint RUN = ITEMS / BANDS;
    uint thread = gl_LocalInvocationIndex;
    if (BANDS == 1u || end - begin < TILE) {
        fold_ragged(begin, end, thread, team_size(end - begin));
        return;
    }
    UNROLLED_FOR(band, BANDS) {
        uint run = band * WORKGROUP + thread;
        Result sum = identity();
        UNROLLED_FOR(i, RUN) {
            sum = combine(sum, load_at(begin + run * RUN + i));
        }
        run_sums[run] = sum;
    }
    barrier();
    UNROLLED_FOR(i, BANDS) {
        sums[0] = combine(sums[0], run_sums[thread * BANDS + i]);
    }
}

#else

// A unit is a word, or a half where the numbers are stored as halves.
const uint UNITS_PER_QUAD = HALVES ? 8u : 4u;
// In units: from one element to the next, and from its start to the field that is reduced.
layout(constant_id = 14) const uint STRIDE = 1;
layout(constant_id = 15) const uint FIELD = 0;
// Whether whole elements, with no other fields, fill a quad of four words.
layout(constant_id = 16) const bool PACKED = false;
const uint ELEMENTS_PER_QUAD = PACKED ? UNITS_PER_QUAD / STRIDE : 1u;
// The loads that an invocation keeps in flight.
const uint BATCH = 4u;

layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 0) readonly buffer SourceQuads { uvec4 source_quads[]; };

uvec2 read_number(uint index, uint channel) {
    uint unit = push.source_at + index * STRIDE + FIELD + channel * NUMBER_WORDS;
    uvec2 number = uvec2(STORED_WORD(source, unit), 0u);
    if (WIDE) {
        number.y = source[unit + 1u];
    }
    return number;
}

void fold_element(uint index) {
    UNROLLED_FOR(channel, CHANNELS) {
        sums[channel] = combine(sums[channel], load(read_number(index, channel), index));
    }
}

// For elements that do not pack into quads.
void fold_elements(Share share) {
    uint index = share.first;
    for (; index + (BATCH - 1u) * share.step < share.end; index += BATCH * share.step) {
        uvec2 numbers[BATCH * CHANNELS];
        UNROLLED_FOR(i, BATCH * CHANNELS) {
            numbers[i] = read_number(index + i / CHANNELS * share.step, i % CHANNELS);
        }
        UNROLLED_FOR(i, BATCH * CHANNELS) {
            Result next = load(numbers[i], index + i / CHANNELS * share.step);
            sums[i % CHANNELS] = combine(sums[i % CHANNELS], next);
        }
    }
    for (; index < share.end; index += share.step) {
        fold_element(index);
    }
}

void fold_quad(uvec4 quad, uint index) {
    UNROLLED_FOR(place, UNITS_PER_QUAD / NUMBER_WORDS) {
        uvec2 number = HALVES ? uvec2(widened(quad[place / 2u], place), 0u)
                              : number_in(quad, place % 4u);
        Result next = load(number, index + place / CHANNELS);
        sums[place % CHANNELS] = combine(sums[place % CHANNELS], next);
    }
}

uvec4 load_quad(uint index) {
    uint unit = push.source_at + index * STRIDE;
    if ((GROUPING_SHOWS ? unit : push.source_at) % UNITS_PER_QUAD == 0u) {
        return source_quads[unit / UNITS_PER_QUAD];
    }
    uint word = HALVES ? unit / 2u : unit;
    uvec4 quad = uvec4(source[word], source[word + 1u], source[word + 2u], source[word + 3u]);
    if (HALVES && unit % 2u != 0u) {
        quad = quad >> 16u | uvec4(quad.yzw, source[word + 4u]) << 16u;
    }
    return quad;
}

void fold_ragged(uint begin, uint end, uint thread, uint threads) {
    if (GROUPING_SHOWS && thread >= threads) {
        return;
    }
    if (!PACKED) {
        fold_elements(share_of(begin, end, thread, threads));
        return;
    }
    uint aligned = GROUPING_SHOWS ? begin : ceil_div(begin, ELEMENTS_PER_QUAD) * ELEMENTS_PER_QUAD;
    // The elements from first to last are loaded as quads.
    uint first = min(aligned, end);
    uint last = end - (end - first) % ELEMENTS_PER_QUAD;
    uint step = threads * ELEMENTS_PER_QUAD;
    for (uint index = first + thread * ELEMENTS_PER_QUAD; index < last; index += BATCH * step) {
        uvec4 quads[BATCH];
        UNROLLED_FOR(i, BATCH) {
            quads[i] = index + i * step < last ? load_quad(index + i * step) : uvec4(0u);
        }
        UNROLLED_FOR(i, BATCH) {
            if (index + i * step < last) {
                fold_quad(quads[i], index + i * step);
            }
        }
    }
    // The elements on either side of the quads.
    uint head = first - begin;
    for (uint i = thread; i < head + (end - last); i += threads) {
        fold_element(i < head ? begin + i : last + (i - head));
    }
}

// In a full tile, each way takes an invocation's elements in the same order, so alignment never
// shows in a sum.
void fold_tile(uint begin, uint end) {
    bool is_aligned = PACKED && (push.source_at + begin * STRIDE) % UNITS_PER_QUAD == 0u;
    if (GROUPING_SHOWS && !(is_aligned && end - begin == TILE)) {
        fold_ragged(begin, end, gl_LocalInvocationIndex, team_size(end - begin));
        return;
    }
    if (!PACKED) {
        fold_elements(share_of(begin, end, gl_LocalInvocationIndex, WORKGROUP));
        return;
    }
    uint index = begin + gl_LocalInvocationIndex * ELEMENTS_PER_QUAD;
    uint step = WORKGROUP * ELEMENTS_PER_QUAD;
    if (is_aligned) {
        for (; index + (BATCH - 1u) * step + ELEMENTS_PER_QUAD <= end; index += BATCH * step) {
            uvec4 quads[BATCH];
            UNROLLED_FOR(i, BATCH) {
                uint unit = push.source_at + index * STRIDE;
                quads[i] = source_quads[unit / UNITS_PER_QUAD + i * WORKGROUP];
            }
            UNROLLED_FOR(i, BATCH) {
                fold_quad(quads[i], index + i * step);
            }
        }
    }
    for (; index < end; index += step) {
        UNROLLED_FOR(i, ELEMENTS_PER_QUAD) {
            if (index + i < end) {
                fold_element(index + i);
            }
        }
    }
}

#endif

// The invocations that share `len` elements: a power of two, and all of them for a tile or more.
uint team_size(uint len) {
    // What each loads, at least: enough to keep the loads in flight.
    const uint member_elements = 4u * ELEMENTS_PER_QUAD;
    return len >= TILE ? WORKGROUP : 1u << findMSB(clamp(len / member_elements, 1u, WORKGROUP));
}
