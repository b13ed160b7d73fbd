// Counts the digits of all passes in one read, for one sweep. A workgroup takes several tiles,
// or just one where they may belong to different segments.
// Reads: keys. Adds to: digit offsets. Clears: status.
#version 450
#include "digit.glsl"
#include "state.glsl"

layout(constant_id = 2) const uint PASSES = 4;

layout(binding = 0) readonly buffer SourceKeys { Key source_keys[]; };
layout(binding = 1) buffer State { STATE_MEMBERS };
layout(binding = 2) writeonly buffer Status { uint status[]; };
layout(push_constant) uniform Push {
    uvec3 encoding;
    uint source_keys_at;
    uvec2 bit_range;
} push;

#include "locate.glsl"
#include "visit.glsl"

shared uint histograms[PASSES * RADIX];

void visit_key(Key key) {
    UNROLLED_FOR(pass, PASSES) {
        atomicAdd(histograms[pass * RADIX + digit_of(key, digit_of_pass(push.bit_range, pass))], 1u);
    }
}

// The sum of the workgroups' scans is the scan of their sum, so no dispatch has to scan that.
void add_scan_to_offsets(uint segment, uint pass) {
    uint first = digit_offsets_of(segment, PASSES, pass);
    uint owned_keys = 0u;
    UNROLLED_FOR(which, OWNED) {
        owned_keys += owned_digit(which) < RADIX ? histograms[pass * RADIX + owned_digit(which)] : 0u;
    }
    uint smaller = vkp_prefix_add(owned_keys);
    UNROLLED_FOR(which, OWNED) {
        if (owned_digit(which) < RADIX) {
            atomicAdd(digit_offsets[first + owned_digit(which)], smaller);
            smaller += histograms[pass * RADIX + owned_digit(which)];
        }
    }
}

void main() {
    uint len = sort_len;
    uint tiles = tile_count();
    uint workgroups = gl_NumWorkGroups.x * gl_NumWorkGroups.y * gl_NumWorkGroups.z;
    for (uint index = vkp_thread; index < PASSES * RADIX; index += WORKGROUP) {
        histograms[index] = 0u;
    }
    barrier();
    uint segment = 0u;
    for (uint number = workgroup_index(); number < tiles; number += workgroups) {
        Tile tile = locate(number, len);
        segment = tile.segment;
        visit_tile(tile);
        for (uint digit = vkp_thread; digit < RADIX; digit += WORKGROUP) {
            status[number * RADIX + digit] = 0u;
        }
    }
    for (uint pass = 0u; pass < PASSES; ++pass) {
        barrier();
        add_scan_to_offsets(segment, pass);
    }
}
