// One pass of one sweep (Adinets and Merrill 2022): moves a tile to its places for one digit.
// Reads: source keys and values, digit offsets (from histogram). Writes: target keys and values.
// Reads and writes: tickets, status.
#version 450
#extension GL_KHR_memory_scope_semantics : require
#include "digit.glsl"
#include "data.glsl"
#include "state.glsl"

layout(binding = 4) buffer State { STATE_MEMBERS };
layout(binding = 5) coherent buffer Status { uint status[]; };
layout(push_constant) uniform Push { DATA_MEMBERS uint pass; } push;

#include "locate.glsl"
#include "tile.glsl"
#include "scatter.glsl"
#include "look_back.glsl"

shared uint ticket;
uint number;

// Workgroups need not start in order. With tickets, every earlier tile has at least started.
uint claim_tile() {
    if (vkp_thread == 0u) {
        ticket = atomicAdd(tickets[push.pass], 1u);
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
    uint len = sort_len;
    uint tiles = tile_count();
    number = claim_tile();
    if (number >= tiles) {
        return;
    }
    Tile tile = locate(number, len);
    Digit digit = digit_of_pass(push.bit_range, push.pass);
    load_keys(tile);
    stage_by_digit(digit, is_bare(tile));
    load_values(tile);
    look_back(number, tile, digit);
    store_runs(tile, digit);
}
