// The second level of a segmented reduction. A workgroup takes a batch of segments: an invocation
// for each short one, then all together for each of the others. The length counts segments.
// Reads: offsets, partials (from inner_tiles), and the source outside those tiles. Writes: target.
#version 450
#include "common.glsl"

const uint SHORT = 64u;

layout(binding = 2) readonly buffer Partials { Result partials[]; };
layout(binding = 3) readonly buffer Offsets { uint offsets[]; };
layout(push_constant) uniform Push {
    uint device_len_at, len, len_on_device;
    uint source_at, target_at, offsets_at, source_len;
    // At most WORKGROUP.
    uint batch;
    uint params[16];
} push;
#include "vkprim/given_len.glsl"
#include "source.glsl"
#include "target.glsl"

shared uvec2 ranges[WORKGROUP];
shared uint long_segments;

// Bad offsets give a range that is still within the source.
uvec2 range_of(uint segment) {
    uint end = min(offsets[push.offsets_at + segment + 1u], push.source_len);
    return uvec2(min(offsets[push.offsets_at + segment], end), end);
}

// Shorter than a tile too, so that inner_tiles has read none of it.
bool is_short(uvec2 range) {
    return range.y - range.x < min(SHORT, TILE);
}

void fold_partials(uint first_tile, uint end_tile) {
    Share share = share_of(first_tile, end_tile, gl_LocalInvocationIndex, WORKGROUP);
    for (uint tile = share.first; tile < share.end; tile += share.step) {
        UNROLLED_FOR(channel, CHANNELS) {
            sums[channel] = combine(sums[channel], partials[tile * CHANNELS + channel]);
        }
    }
}

// In order: the elements before its inner tiles, those tiles, and the elements after them.
void reduce_long_segment(uint segment, uvec2 range) {
    uint first_tile = ceil_div(range.x, TILE), end_tile = range.y / TILE;
    bool has_tiles = first_tile < end_tile;
    Result totals[CHANNELS];
    for (uint part = 0u; part < (has_tiles ? 3u : 1u); ++part) {
        clear_sums();
        if (part == 1u) {
            fold_partials(first_tile, end_tile);
        } else {
            uint begin = part == 0u ? range.x : end_tile * TILE;
            uint end = part == 0u && has_tiles ? first_tile * TILE : range.y;
            fold_elements(begin, end, gl_LocalInvocationIndex, WORKGROUP);
        }
        total_sums();
        UNROLLED_FOR(channel, CHANNELS) {
            totals[channel] = combine(part == 0u ? identity() : totals[channel], sums[channel]);
        }
    }
    if (gl_LocalInvocationIndex == 0u) {
        UNROLLED_FOR(channel, CHANNELS) {
            store_result(segment, channel, totals[channel], range.y - range.x);
        }
    }
}

void main() {
    uint segments = given_len();
    if (workgroup_index() >= ceil_div(segments, push.batch)) {
        return;
    }
    uint first = workgroup_index() * push.batch;
    uint count = min(push.batch, segments - first);
    uint thread = gl_LocalInvocationIndex;
    if (thread == 0u) {
        long_segments = 0u;
    }
    barrier();
    if (thread < count) {
        uvec2 range = range_of(first + thread);
        ranges[thread] = range;
        if (is_short(range)) {
            clear_sums();
            fold_elements(range.x, range.y, 0u, 1u);
            UNROLLED_FOR(channel, CHANNELS) {
                store_result(first + thread, channel, sums[channel], range.y - range.x);
            }
        } else {
            atomicAdd(long_segments, 1u);
        }
    }
    barrier();
    for (uint i = 0u, left = long_segments; left > 0u; ++i) {
        if (!is_short(ranges[i])) {
            reduce_long_segment(first + i, ranges[i]);
            --left;
        }
    }
}
