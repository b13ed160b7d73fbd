// The second level of a segmented reduction. A workgroup takes a batch of segments.
// Reads: plan, offsets, partials (from inner_tiles), and the source outside those tiles.
// Writes: target.
#version 450
#include "common.glsl"
#include "plan.glsl"
#include "../tile/extent.glsl"

layout(binding = 2) readonly buffer Partials { Result partials[]; };
layout(push_constant) uniform Push {
    Extent extent;
    uint source_at, target_at;
    // Whether an index counts from the start of the input, and not of its segment.
    uint absolute;
    uint row_batch;
    uint params[16];
} push;
#include "read_plan.glsl"
#include "source.glsl"
#include "target.glsl"
#include "teams.glsl"

// The neighbouring segments that a workgroup takes together.
const uint DEALT_RUN = 16u;

// The segment at `place` in this workgroup's batch. A batch is sized for the average segment, and
// long ones are often neighbours. So segments are dealt out in runs, to each workgroup in turn.
uint segment_at(uint place, uint workgroups) {
    if (push.extent.has_offsets == 0u) {
        return workgroup_index() * plan.batch + place;
    }
    uint earlier = place - place % DEALT_RUN;
    uint run_len = min(plan.batch - earlier, DEALT_RUN);
    return earlier * workgroups + workgroup_index() * run_len + place % DEALT_RUN;
}

// Bad offsets give a range that is still within the source.
uvec2 range_of(uint segment) {
    uvec2 bounds = part_bounds(push.extent, segment, plan.end);
    return uvec2(min(bounds.x, bounds.y), bounds.y);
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
    uvec2 inner = uvec2(first_tile, end_tile) * TILE;
    if (GROUPING_SHOWS) {
        uint tiles = (range.y - range.x) / TILE;
        first_tile = range.x / TILE;
        end_tile = first_tile + tiles;
        inner = uvec2(range.x, range.x + tiles * TILE);
    }
    // The same in every invocation, since such a segment's team is the whole workgroup.
    bool has_tiles = first_tile < end_tile;
    const uint before_tiles = 0u, the_tiles = 1u, after_tiles = 2u;
    uint first_part = has_tiles && GROUPING_SHOWS ? the_tiles : before_tiles;
    Result totals[CHANNELS];
    for (uint part = first_part; part <= (has_tiles ? after_tiles : before_tiles); ++part) {
        clear_sums();
        if (part == the_tiles) {
            fold_partials(first_tile, end_tile);
        } else {
            uint begin = part == before_tiles ? range.x : inner.y;
            uint end = part == before_tiles && has_tiles ? inner.x : range.y;
            uint team = GROUPING_SHOWS ? team_size(end - begin) : seat.team;
            fold_ragged(begin, end, seat.member, team);
        }
        for (uint channel = 0u; channel < CHANNELS; ++channel) {
            rotate_sums(team_total(sums[0], seat));
        }
        UNROLLED_FOR(channel, CHANNELS) {
            Result earlier = part == first_part ? identity() : totals[channel];
            totals[channel] = combine(earlier, sums[channel]);
        }
    }
    if (seat.member == 0u && seat.segment != NO_SEGMENT) {
        UNROLLED_FOR(channel, CHANNELS) {
#ifndef VKP_CUSTOM
            if (FINDS_INDEX && push.absolute == 0u && totals[channel].z != ~0u) {
                totals[channel].z -= range.x;
            }
#endif
            store_result(seat.segment, channel, totals[channel], range.y - range.x);
        }
    }
}

void main() {
    read_plan(push.row_batch);
    uint workgroups = ceil_div(plan.segments, plan.batch);
    if (workgroup_index() >= workgroups) {
        return;
    }
    uint segment = segment_at(gl_LocalInvocationIndex, workgroups);
    bool brings_one = gl_LocalInvocationIndex < plan.batch && segment < plan.segments;
    seat_teams(brings_one ? segment : NO_SEGMENT, brings_one ? range_of(segment) : uvec2(0u));
    for (uint first = 0u; first < all_seats; first += WORKGROUP) {
        reduce_segment(seat_at(first + gl_LocalInvocationIndex));
    }
}
