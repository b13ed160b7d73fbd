// Counts one tile's keys by one digit.
// Reads: keys. Writes: counts, digit by digit, so that their scan gives each run's offset.
#version 450
#include "digit.glsl"
#include "state.glsl"

layout(binding = 0) readonly buffer SourceKeys { Key source_keys[]; };
layout(binding = 1) readonly buffer SortState { STATE_MEMBERS };
layout(binding = 2) writeonly buffer Counts { uint counts[]; };
layout(push_constant) uniform Push {
    Order order;
    uint encodes;
    uint source_keys_at;
    uint digit_number;
} push;

#include "visit.glsl"

shared uint histogram[RADIX];

void count_tile(Tile tile) {
    Digit digit = digit_at(push.order.bit_range, push.digit_number);
    visit_tile(tile);
    UNROLLED_FOR(row, KEYS) {
        if (is_visited(tile, row)) {
            atomicAdd(histogram[bits_of(visited[row], digit)], 1u);
        }
    }
}

void main() {
    uint len = state.len;
    uint tile = workgroup_index();
    uint tiles = ceil_div(len, TILE);
    if (tile >= tiles) {
        return;
    }
    for (uint digit = vkp_thread; digit < RADIX; digit += WORKGROUP) {
        histogram[digit] = 0u;
    }
    barrier();
    count_tile(tile_at(tile, TILE, len));
    barrier();
    for (uint digit = vkp_thread; digit < RADIX; digit += WORKGROUP) {
        counts[digit * tiles + tile] = histogram[digit];
    }
}
