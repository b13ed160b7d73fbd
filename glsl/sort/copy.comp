// Copies a tile: home after an odd number of passes, or the indices of a grade with no pass.
// Reads: source keys and values. Writes: target keys and values.
#version 450
#include "digit.glsl"
#include "data.glsl"
#include "state.glsl"

layout(binding = 4) readonly buffer State { STATE_MEMBERS };
layout(push_constant) uniform Push { DATA_MEMBERS } push;

#include "tile.glsl"

void on_digit_counts() {}

void main() {
    uint len = sort_len;
    if (workgroup_index() >= ceil_div(len, TILE)) {
        return;
    }
    Tile tile = tile_at(workgroup_index(), len);
    if ((push.flags & DROP_KEYS) == 0u) {
        load_keys(tile);
    }
    load_values(tile);
    UNROLLED_FOR(row, KEYS) {
        if (element_of(row) < tile.len) {
            store_key(tile.first + element_of(row), keys[row]);
            store_value(tile.first + element_of(row), row);
        }
    }
}
