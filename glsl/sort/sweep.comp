// One pass of one sweep (Adinets and Merrill 2022): moves a tile to its places for one digit.
// Reads: source keys and values, digit offsets and differences (from histogram).
// Writes: target keys and values; in the first pass, the later passes' grids.
// Reads and writes: tickets, status.
#version 450
#extension GL_KHR_memory_scope_semantics : require
#include "digit.glsl"
#include "data.glsl"
#include "state.glsl"

layout(binding = 4) buffer SortState { STATE_MEMBERS };
layout(binding = 5) coherent buffer Status { uint status[]; };
layout(binding = 7) writeonly buffer PassGrids { uint pass_grids[]; };
layout(push_constant) uniform Push {
    Order order;
    Move data;
    // This is number `pass` of `passes`, of which the last `packed_passes` read packed words.
    uint pass;
    uint passes;
    uint packed_passes;
    uint writes_grids;
} push;

#include "locate.glsl"
#include "pass.glsl"

// Read from here where it is needed, so that it takes no registers meanwhile.
shared Pass pass;

#include "tile.glsl"
#include "scatter.glsl"
#include "status.glsl"
#include "look_back.glsl"

const uint NO_TILE = ~0u;
shared uint ticket;
uint tile_number;

// A pass that runs gets the same grid as this one, and one that drops out gets none.
void write_later_grids(uint dropped) {
    for (uint later = 1u; later < push.passes; ++later) {
        pass_grids[3u * later] = pass_runs(later, dropped) ? gl_NumWorkGroups.x : 0u;
        pass_grids[3u * later + 1u] = gl_NumWorkGroups.y;
        pass_grids[3u * later + 2u] = gl_NumWorkGroups.z;
    }
}

// Workgroups need not start in order. With tickets, every earlier tile has at least started.
// The pass is planned while the ticket is on its way; one that does not run has no tiles.
uint claim_tile() {
    if (vkp_thread == 0u) {
        uint drawn = atomicAdd(state.tickets[push.pass], 1u);
        Needs needs = needs_of_keys();
        Pass planned = plan_pass(needs);
        pass = planned;
        ticket = planned.runs ? drawn : NO_TILE;
        stalled = 0u;
        if (!SEGMENTED && push.writes_grids != 0u && drawn == 0u) {
            write_later_grids(dropped_passes(needs));
        }
    }
    barrier();
    return ticket;
}

void on_digit_counts() {
    UNROLLED_FOR(which, OWNED) {
        if (owns_digit(which)) {
            publish(tile_number, which, own_flag() | digit_counts[which]);
        }
    }
}

void main() {
    // Read before the barrier, so that they arrive with the ticket.
    uint len = state.len;
    uint tile_len = usual_tile_len();
    uint tiles = tile_count();
    tile_number = claim_tile();
    if (tile_number >= tiles) {
        return;
    }
    Tile tile = locate(tile_number, tile_len, len);
    Digit digit = pass.digit;
    bool only_copies = digit.mask == 0u;
    set_real_keys(tile.len);
    load_keys(tile);
    if (only_copies) {
        stage_in_order();
    } else {
        stage_by_digit(digit, is_bare());
    }
    // These arrive during look-back.
    load_values(tile);
    if (only_copies) {
        set_only_run(tile);
    } else {
        look_back(tile_number, tile, tiles);
    }
    store_runs(pass.digit, pass.packs);
}
