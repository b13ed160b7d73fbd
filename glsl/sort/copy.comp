// Copies a tile: home after an odd number of passes, or the indices of a grade with no pass.
// Reads: source keys and values. Writes: target keys and values.
#version 450
#include "digit.glsl"
#include "data.glsl"
#include "state.glsl"

layout(binding = 4) readonly buffer State { STATE_MEMBERS };
layout(push_constant) uniform Push { DATA_MEMBERS } push;

#include "locate.glsl"
#include "tile.glsl"

void on_digit_counts() {}

void main() {
    if (workgroup_index() >= tile_count()) {
        return;
    }
    Tile tile = locate(workgroup_index(), sort_len);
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
