// The first step of a partition: counts a workgroup's values by bucket, and reserves that much of
// each bucket.
// Reads: values. Adds to: totals, ignored. Writes: reserved, the start of each reservation in its
// bucket.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "vkprim/number.glsl"
#include "push.glsl"
#include "../tile/extent.glsl"

#define WEIGHTED 0

layout(binding = 2) buffer Totals { uint totals[]; };
layout(binding = 3) writeonly buffer Reserved { uint reserved[]; };
layout(binding = 4) buffer Ignored { uint ignored[]; };
layout(push_constant) uniform Push {
    Binning binning;
    Extent extent;
    Sharing sharing;
} push;
#include "rows.glsl"
#include "bins.glsl"
#include "sharing.glsl"
#include "source.glsl"
#include "buckets.glsl"

void reserve(uint row) {
    for (uint bucket = gl_LocalInvocationIndex; bucket < BUCKETS; bucket += WORKGROUP) {
        uint count = bucket_counts[bucket];
        uint start = count == 0u ? 0u : atomicAdd(totals[row * BUCKETS + bucket], count);
        reserved[workgroup_index() * BUCKETS + bucket] = start;
    }
}

void main() {
    Share share = own_share(all_terms(), TILE);
    if (share.row >= push.binning.rows) {
        return;
    }
    clear_bucket_counts();
    if (gl_LocalInvocationIndex == 0u) {
        workgroup_ignored = 0u;
    }
    barrier();
    uint ignored_here = 0u;
    for (uint tile = share.first_tile; tile < share.end_tile; ++tile) {
        load_tile(share.row, tile, share.len);
        count_by_bucket();
        ignored_here += count_ignored();
    }
    if (ignored_here != 0u) {
        atomicAdd(workgroup_ignored, ignored_here);
    }
    barrier();
    reserve(share.row);
    if (gl_LocalInvocationIndex == 0u && workgroup_ignored != 0u) {
        atomicAdd(ignored[push.binning.ignored_at], workgroup_ignored);
    }
}
