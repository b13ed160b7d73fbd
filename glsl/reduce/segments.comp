// The second level of a segmented reduction. A workgroup takes a batch of segments.
// Reads: plan, offsets, partials (from inner_tiles), and the source outside those tiles.
// Writes: target.
#version 450
#include "common.glsl"
#include "plan.glsl"

layout(binding = 2) readonly buffer Partials { Result partials[]; };
layout(binding = 3) readonly buffer Offsets { uint offsets[]; };
layout(binding = 4) readonly buffer Plan { Work plan; };
layout(push_constant) uniform Push {
    uint source_at, target_at, offsets_at, source_len, row_len;
    uint params[16];
} push;
#include "source.glsl"
#include "target.glsl"
#include "teams.glsl"

// Bad offsets give a range that is still within the source.
uvec2 range_of(uint segment) {
    if (push.row_len != 0u) {
        return min(uvec2(segment, segment + 1u) * push.row_len, plan.end);
    }
    uint end = min(offsets[push.offsets_at + segment + 1u], push.source_len);
    return uvec2(min(offsets[push.offsets_at + segment], end), end);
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
void reduce_segment(Seat seat) {
    uvec2 range = seat.range;
    uint first_tile = ceil_div(range.x, TILE), end_tile = range.y / TILE;
    // The same in every invocation, since such a segment's team is the whole workgroup.
    bool has_tiles = first_tile < end_tile;
    Result totals[CHANNELS];
    for (uint part = 0u; part < (has_tiles ? 3u : 1u); ++part) {
        clear_sums();
        if (part == 1u) {
            fold_partials(first_tile, end_tile);
        } else {
            uint begin = part == 0u ? range.x : end_tile * TILE;
            uint end = part == 0u && has_tiles ? first_tile * TILE : range.y;
            fold_ragged(begin, end, seat.member, seat.team);
        }
        for (uint channel = 0u; channel < CHANNELS; ++channel) {
            rotate_sums(team_total(sums[0], seat));
        }
        UNROLLED_FOR(channel, CHANNELS) {
            totals[channel] = combine(part == 0u ? identity() : totals[channel], sums[channel]);
        }
    }
    if (seat.member == 0u && seat.segment != NO_SEGMENT) {
        UNROLLED_FOR(channel, CHANNELS) {
#ifndef VKP_CUSTOM
            // In a row an index counts from its start.
            if (FINDS_INDEX && totals[channel].z != ~0u) {
                totals[channel].z -= seat.segment * push.row_len;
            }
#endif
            store_result(seat.segment, channel, totals[channel], range.y - range.x);
        }
    }
}

void main() {
    uint segments = plan.segments, batch = plan.batch;
    if (workgroup_index() >= ceil_div(segments, batch)) {
        return;
    }
    uint segment = workgroup_index() * batch + gl_LocalInvocationIndex;
    bool brings_one = gl_LocalInvocationIndex < batch && segment < segments;
    seat_teams(brings_one ? segment : NO_SEGMENT, brings_one ? range_of(segment) : uvec2(0u));
    for (uint first = 0u; first < all_seats; first += WORKGROUP) {
        reduce_segment(seat_at(first + gl_LocalInvocationIndex));
    }
}
