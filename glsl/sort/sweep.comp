// One trip of one sweep (Adinets and Merrill 2022): moves a tile to its places for one digit.
// Reads: source keys and values, digit offsets and differences (from histogram).
// Writes: target keys and values. Reads and writes: tickets, status.
#version 450
#extension GL_KHR_memory_scope_semantics : require
#include "digit.glsl"
#include "data.glsl"
#include "state.glsl"

layout(binding = 4) buffer SortState { STATE_MEMBERS };
layout(binding = 5) coherent buffer Status { uint status[]; };
layout(push_constant) uniform Push {
    DATA_MEMBERS
    // This is number `trip` of `trips`, of which the last `packed_trips` read packed words.
    uint trip;
    uint trips;
    uint packed_trips;
} push;

#include "locate.glsl"
#include "trip.glsl"

// Read from here where it is needed, so that it takes no registers meanwhile.
shared Trip trip;

#include "tile.glsl"
#include "scatter.glsl"
#include "look_back.glsl"

shared uint ticket;
uint number;

// Workgroups need not start in order. With tickets, every earlier tile has at least started.
// The trip is planned while the ticket is on its way; one that does not run has no tiles.
uint claim_tile() {
    if (vkp_thread == 0u) {
        uint drawn = atomicAdd(state.tickets[push.trip], 1u);
        Trip planned = plan_trip();
        trip = planned;
        ticket = planned.runs ? drawn : ~0u;
        stalled = 0u;
    }
    barrier();
    return ticket;
}

void on_digit_counts() {
    UNROLLED_FOR(which, OWNED) {
        publish(number, which, own_flag() | digit_counts[which]);
    }
}

void main() {
    uint len = state.len;
    uint tiles = tile_count();
    number = claim_tile();
    if (number >= tiles) {
        return;
    }
    Tile tile = locate(number, len);
    Digit digit = trip.digit;
    load_keys(tile);
    if (digit.mask != 0u) {
        stage_by_digit(digit, is_bare(tile));
    } else {
        stage_in_order();
    }
    load_values(tile);
    if (digit.mask != 0u) {
        look_back(number, tile, trip.digit);
    } else {
        set_only_run(tile);
    }
    store_runs(tile, trip.digit, trip.packs);
}
