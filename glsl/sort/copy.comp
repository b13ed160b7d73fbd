// Copies a tile: home after an odd number of passes, or to the result where no bit is compared.
// Reads: source keys and values. Writes: target keys and values.
#version 450
#include "digit.glsl"
#include "data.glsl"
#include "state.glsl"

layout(binding = 4) readonly buffer SortState { STATE_MEMBERS };
layout(push_constant) uniform Push { Order order; Move data; } push;

#include "locate.glsl"
#include "tile.glsl"

void on_digit_counts() {}

void main() {
    if (workgroup_index() >= tile_count()) {
        return;
    }
    Tile tile = locate(workgroup_index(), usual_tile_len(), state.len);
    set_real_keys(tile.len);
    if (stores_keys(false)) {
        load_keys(tile);
    }
    load_values(tile);
    store_tile(tile.first);
}
