// Counts one tile's keys by one digit.
// Reads: keys. Writes: counts, digit by digit, so that their scan gives each run's offset.
#version 450
#include "digit.glsl"
#include "state.glsl"

layout(binding = 0) readonly buffer SourceKeys { Key source_keys[]; };
layout(binding = 1) readonly buffer State { STATE_MEMBERS };
layout(binding = 2) writeonly buffer Counts { uint counts[]; };
layout(push_constant) uniform Push {
    uvec3 encoding;
    uint source_keys_at;
    uvec2 bit_range;
    uint pass;
} push;

#include "visit.glsl"

shared uint histogram[RADIX];

void visit_key(Key key) {
    atomicAdd(histogram[digit_of(key, digit_of_pass(push.bit_range, push.pass))], 1u);
}

void main() {
    uint len = sort_len;
    uint tile = workgroup_index();
    uint tiles = ceil_div(len, TILE);
    if (tile >= tiles) {
        return;
    }
    for (uint digit = vkp_thread; digit < RADIX; digit += WORKGROUP) {
        histogram[digit] = 0u;
    }
    barrier();
    visit_tile(tile_at(tile, len));
    barrier();
    for (uint digit = vkp_thread; digit < RADIX; digit += WORKGROUP) {
        counts[digit * tiles + tile] = histogram[digit];
    }
}
