// Moves one tile to its places for one digit.
// Reads: source keys and values, offsets (from accumulate). Writes: target keys and values.
#version 450
#include "digit.glsl"
#include "data.glsl"
#include "state.glsl"

layout(binding = 4) readonly buffer SortState { STATE_MEMBERS };
layout(binding = 5) readonly buffer Offsets { uint offsets[]; };
layout(push_constant) uniform Push {
    Order order;
    Move data;
    uint digit_number;
    uint packs;
} push;

#include "tile.glsl"
#include "scatter.glsl"

void on_digit_counts() {}

void main() {
    uint len = state.len;
    uint index = workgroup_index();
    uint tiles = ceil_div(len, TILE);
    if (index >= tiles) {
        return;
    }
    Tile tile = tile_at(index, TILE, len);
    Digit digit = digit_at(push.order.bit_range, push.digit_number);
    set_real_keys(tile.len);
    load_keys(tile);
    stage_by_digit(digit, is_bare());
    load_values(tile);
    UNROLLED_FOR(which, OWNED) {
        if (owns_digit(which)) {
            set_run(which, offsets[owned_digit(which) * tiles + index]);
        }
    }
    barrier();
    store_runs(digit, push.packs != 0u);
}
