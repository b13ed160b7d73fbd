// One pass of an order-free sum over partitioned weights. A workgroup takes a piece of one bucket,
// so its private histogram holds every bin that it meets. It finds exponents, or adds in fixed point.
//
// A row is cut at the start of each bucket, and at each multiple of a fixed length, so that no
// distribution leaves one workgroup with too much. Each cut has a workgroup for the piece after it.
// Reads: parted bins and weights, starts; exponents in fixed point. Adds to: sums; high_sums in fixed point.
#version 450
#extension GL_KHR_memory_scope_semantics : require
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "fixed_point.glsl"
#include "steps.glsl"
#include "push.glsl"
#include "../tile/extent.glsl"

#define COUNTS_IGNORED 0

layout(constant_id = 7) const uint BUCKETS = 512;

layout(binding = 0) readonly buffer PartedBins { uint parted_bins[]; };
layout(binding = 1) readonly buffer PartedWeights { uint parted_weights[]; };
layout(binding = 2) buffer Sums { uint sums[]; };
layout(binding = 3) buffer HighSums { uint high_sums[]; };
layout(binding = 4) readonly buffer Starts { uint starts[]; };
layout(binding = 6) readonly buffer Exponents { uint exponents[]; };
layout(push_constant) uniform Push {
    Binning binning;
    Extent extent;
    Sharing sharing;
    uint sums_at;
} push;
#include "rows.glsl"
#include "bins.glsl"
#include "sharing.glsl"

uvec2 item_weights[ITEMS];
void load_tile(uint row, uint tile, uint end);

#if STEP == FIXED_STEP
#include "step_fixed.glsl"
#else
#include "step_exponent.glsl"
#endif
#include "histogram.glsl"

// Within the row.
uint piece_start;

// Items past the end read the last one again, so that no load needs a branch.
void load_tile(uint row, uint tile, uint end) {
    UNROLLED_FOR(item, ITEMS) {
        uint index = tile * TILE + item * WORKGROUP + gl_LocalInvocationIndex;
        uint at = row * capacity_of_row() + clamp(index, piece_start, end - 1u);
        uint slot = parted_bins[at] % SLOTS;
        item_bins[item] = index >= piece_start && index < end ? slot : ABSENT;
        item_weights[item] = uvec2(0u);
        UNROLLED_FOR(word, NUMBER_WORDS) {
            item_weights[item][word] = parted_weights[word * push.binning.rows * capacity_of_row() + at];
        }
    }
}

uint start_of(uint row, uint bucket) {
    return starts[row * (BUCKETS + 1u) + bucket];
}

// The last bucket that starts at or before `place`.
uint bucket_at(uint row, uint place) {
    uint bucket = 0u;
    for (uint step = 1u << findMSB(BUCKETS); step != 0u; step /= 2u) {
        uint next = min(bucket + step, BUCKETS - 1u);
        bucket = start_of(row, next) <= place ? next : bucket;
    }
    return bucket;
}

void main() {
    uint tiles = ceil_div(longest_row(all_terms()), TILE);
    uint each = tiles_each(tiles);
    uint cuts = BUCKETS + ceil_div(tiles, each);
    uint row = workgroup_index() / cuts;
    uint cut = workgroup_index() % cuts;
    if (tiles == 0u || row >= push.binning.rows) {
        return;
    }
    uint longest = each * TILE;
    uint bucket = cut;
    piece_start = start_of(row, min(cut, BUCKETS));
    if (cut >= BUCKETS) {
        piece_start = (cut - BUCKETS) * longest;
        bucket = bucket_at(row, piece_start);
        // The bucket's own workgroup has this piece.
        if (start_of(row, bucket) == piece_start) {
            return;
        }
    }
    uint end = min(start_of(row, bucket + 1u), (piece_start / longest + 1u) * longest);
    if (piece_start < end) {
        accumulate(row, row * push.binning.bins + bucket * SLOTS, piece_start / TILE, ceil_div(end, TILE), end);
    }
}
