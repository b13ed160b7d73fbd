// The result over all earlier tiles, by decoupled look-back (Merrill and Garland 2016) with
// decoupled fallback (Smith, Levien and Owens 2025). The operator need not commute.
//
// Needs `Result tile_total(uint tile)`, which works out a whole tile's total from input that this
// dispatch never writes.
//
// In rows and segments the result starts anew in some tiles, whose total then covers only what
// follows that. The includer defines RESTARTS_IN(tile), which is asked just after tile_total(tile).
#include "lanes.glsl"

#ifndef RESTARTS_IN
#define RESTARTS_IN(tile) false
#endif

// The predecessors that are polled at once.
layout(constant_id = 20) const uint POLL = 32;
// The polls that an invocation repeats for its tile before the workgroup stops waiting.
layout(constant_id = 21) const uint SPIN = 1024;
// For tests: tiles whose index is a multiple of this publish nothing.
layout(constant_id = 22) const uint WITHHOLD_EVERY = 0;

// The tile counter, then an entry per tile. Each word has 16 bits of the value under its own copy
// of the state, so relaxed atomics are enough: an entry is whole when its states agree.
layout(binding = 4) coherent buffer Status { uint status[]; };
const uint ENTRY_WORDS = 2u * NUMBER_WORDS;
const uint MISSING = 0u, TOTAL = 1u, PREFIX = 2u, NOT_POLLED = 3u;

shared uint taken_tile;
// Of each subgroup's part of the window: the result, the tiles in it, and the state that ended it.
shared uvec3 window_parts[VKP_MAX_SUBGROUPS];

// Workgroups need not start in order. Taken this way, every earlier tile has started.
uint take_tile() {
    if (gl_LocalInvocationIndex == 0u) {
        taken_tile = atomicAdd(status[0], 1u);
    }
    barrier();
    return taken_tile;
}

void publish(uint tile, uint state, Result value) {
    bool withheld = WITHHOLD_EVERY != 0u && tile % max(WITHHOLD_EVERY, 1u) == 0u;
    uint word = gl_LocalInvocationIndex;
    if (word < ENTRY_WORDS && !withheld) {
        uint bits = (word < 2u ? value.x : value.y) >> (word % 2u * 16u) & 0xFFFFu;
        atomicStore(status[(tile + 1u) * ENTRY_WORDS + word], state << 16 | bits,
                    gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed);
    }
}

uint poll(uint tile, out Result value) {
    uvec4 words = uvec4(0u);
    UNROLLED_FOR(word, ENTRY_WORDS) {
        words[word] = atomicLoad(status[(tile + 1u) * ENTRY_WORDS + word],
                                 gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed);
    }
    uvec4 states = words >> 16;
    bool whole = states.x == states.y && (!WIDE || states.xy == states.zw);
    value = whole && states.x != MISSING ? words.xz & 0xFFFFu | words.yw << 16 : identity();
    return whole ? states.x : MISSING;
}

// Takes tiles from just below `left` into `before`, up to the first that is not a TOTAL, and gives
// that one's state.
uint take_window(inout uint left, inout Result before, inout uint spins) {
    Result value = identity();
    uint state = NOT_POLLED;
    if (vkp_thread < min(POLL, left)) {
        // Not a do-while: SwiftShader loses what a lane computed in the last round of one, if
        // another lane goes on. It keeps what a loop carries from round to round.
        state = poll(left - 1u - vkp_thread, value);
        while (state == MISSING && spins++ < SPIN) {
            state = poll(left - 1u - vkp_thread, value);
        }
    }
    bool reached = vkp_count_lanes(vkp_ballot(state != TOTAL) & vkp_lanes_below(vkp_lane)) == 0u;
    // The first lane has the latest tile.
    Result sum = subgroup_inclusive(value, true);
    if (reached && (state != TOTAL || vkp_lane == vkp_lanes - 1u)) {
        uint tiles = vkp_lane + uint(state == TOTAL || state == PREFIX);
        window_parts[vkp_subgroup] = uvec3(sum, tiles << 2 | state);
    }
    barrier();
    state = TOTAL;
    for (uint subgroup = 0u; subgroup < vkp_subgroups && state == TOTAL; ++subgroup) {
        uvec3 part = window_parts[subgroup];
        before = combine(part.xy, before);
        left -= part.z >> 2;
        state = part.z & 3u;
    }
    return state;
}

// Call it in workgroup-uniform control flow, with the same arguments in every invocation.
Result look_back(uint tile, Result total, bool restarts) {
    publish(tile, restarts ? PREFIX : TOTAL, total);
    Result before = identity();
    uint left = tile;
    uint spins = 0u;
    while (left > 0u) {
        uint state = take_window(left, before, spins);
        if (state == PREFIX) {
            break;
        }
        // The next window overwrites this one's parts.
        barrier();
        if (state == MISSING) {
            before = combine(tile_total(--left), before);
            left = RESTARTS_IN(left) ? 0u : left;
        }
    }
    if (!restarts) {
        publish(tile, PREFIX, combine(before, total));
    }
    return before;
}

Result look_back(uint tile, Result total) {
    return look_back(tile, total, false);
}
