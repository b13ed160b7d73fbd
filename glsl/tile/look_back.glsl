// The result over all earlier tiles, by decoupled look-back (Merrill and Garland 2016) with
// decoupled fallback (Smith, Levien and Owens 2025). The operator need not commute.
//
// Needs `Result tile_total(uint tile)`, which works out a whole tile's total from input that this
// dispatch never writes.
//
// In rows and segments the result starts anew in some tiles, whose total then covers only what
// follows that. The includer defines RESTARTS_IN(tile), which is asked just after tile_total(tile).
// Where it is known in which tile a tile's row starts, FIRST_TILE_OF(tile) saves polling earlier rows.
#include "lanes.glsl"
#include "status.glsl"

#ifndef RESTARTS_IN
#define RESTARTS_IN(tile) false
#endif
#ifndef FIRST_TILE_OF
#define FIRST_TILE_OF(tile) 0u
#endif

// The predecessors that are polled at once.
layout(constant_id = 20) const uint POLL = 32;

// The window of those is summed up in parts: a subgroup's tiles, or single tiles where subgroups
// are emulated, whose scan would take a dozen barriers.
const uint MOST_SINGLE_TILES = 32u;
const uint WINDOW = VKP_EMULATED == 1 && POLL > MOST_SINGLE_TILES ? MOST_SINGLE_TILES : POLL;
// Of each part: the result, the tiles in it, and the state that ended it.
shared uvec3 window_parts[VKP_EMULATED == 1 ? WINDOW : VKP_MAX_SUBGROUPS];

// `earlier` tiles of the part come before the one with this state.
uvec3 part_ending_in(uint state, uint earlier, Result sum) {
    uint tiles = earlier + uint(state == TOTAL || state == PREFIX);
    return uvec3(sum, tiles << 2 | state);
}

// Takes each invocation's polled tile, and gives the number of parts.
uint store_parts(uint state, Result value) {
#if VKP_EMULATED
    if (vkp_thread < WINDOW) {
        window_parts[vkp_thread] = part_ending_in(state, 0u, value);
    }
    return WINDOW;
#else
    bool reached = vkp_count_lanes(vkp_ballot(state != TOTAL) & vkp_lanes_below(vkp_lane)) == 0u;
    // The first lane has the latest tile.
    Result sum = subgroup_inclusive(value, true);
    if (reached && (state != TOTAL || vkp_lane == vkp_lanes - 1u)) {
        window_parts[vkp_subgroup] = part_ending_in(state, vkp_lane, sum);
    }
    return vkp_subgroups;
#endif
}

// Takes tiles from just below `left` into `before`, up to the first that is not a TOTAL, and gives
// that one's state. None is before `first`.
uint take_window(uint first, inout uint left, inout Result before, inout uint spins) {
    Result value = identity();
    uint state = NOT_POLLED;
    if (vkp_thread < min(WINDOW, left - first)) {
        state = wait_for(left - 1u - vkp_thread, value, spins);
    }
    uint parts = store_parts(state, value);
    barrier();
    state = TOTAL;
    for (uint which = 0u; which < parts && state == TOTAL; ++which) {
        uvec3 part = window_parts[which];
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
    uint first = FIRST_TILE_OF(tile), left = tile;
    uint spins = 0u;
    while (left > first) {
        uint state = take_window(first, left, before, spins);
        if (state == PREFIX) {
            break;
        }
        // The next window overwrites this one's parts.
        barrier();
        if (state == MISSING) {
            before = combine(tile_total(--left), before);
            left = RESTARTS_IN(left) ? first : left;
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
