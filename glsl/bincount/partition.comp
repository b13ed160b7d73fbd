// The second step of a partition: moves a workgroup's bins and weights to the places that it
// reserved, in no particular order. Each tile is put in order in shared memory, so that it leaves
// in runs.
// Reads: values, weights, totals and reserved (from reserve). Writes: parted bins and weights,
// starts.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "vkprim/prefix_add.glsl"
#include "vkprim/number.glsl"
#include "push.glsl"
#include "../tile/extent.glsl"

#define WEIGHTED 1

layout(binding = 2) readonly buffer Totals { uint totals[]; };
layout(binding = 3) readonly buffer Reserved { uint reserved[]; };
layout(binding = 4) writeonly buffer PartedBins { uint parted_bins[]; };
// The low words of all rows, then the high words.
layout(binding = 5) writeonly buffer PartedWeights { uint parted_weights[]; };
// Within its row: the start of each bucket, and then the end of the last.
layout(binding = 6) writeonly buffer Starts { uint starts[]; };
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

// Each invocation does the bookkeeping of this many neighbouring buckets.
const uint OWNED = (BUCKETS + WORKGROUP - 1u) / WORKGROUP;

// The tile's bins, then a word of its weights at a time.
shared uint staging[TILE];
// Added to an item's place in the tile, it gives the item's place in the target.
shared uint run_offsets[BUCKETS];
// The tile's items that have a bin.
shared uint kept;

// For each owned bucket, where its next run goes.
uint cursors[OWNED];

uint owned_bucket(uint which) {
    return vkp_thread * OWNED + which;
}

// Every workgroup scans the totals for itself, which saves a dispatch. A row's first writes the
// result. Holds one barrier.
void set_cursors(Share share) {
    uint counts[OWNED];
    uint owned_items = 0u;
    UNROLLED_FOR(which, OWNED) {
        uint bucket = owned_bucket(which);
        counts[which] = bucket < BUCKETS ? totals[share.row * BUCKETS + bucket] : 0u;
        owned_items += counts[which];
    }
    uint start = vkp_prefix_add(owned_items);
    uint first_start = share.row * (BUCKETS + 1u);
    UNROLLED_FOR(which, OWNED) {
        uint bucket = owned_bucket(which);
        cursors[which] = share.row * capacity_of_row() + start;
        if (bucket < BUCKETS) {
            cursors[which] += reserved[workgroup_index() * BUCKETS + bucket];
            if (share.first_tile == 0u) {
                starts[first_start + bucket] = start;
            }
        }
        start += counts[which];
    }
    if (share.first_tile == 0u && vkp_thread == WORKGROUP - 1u) {
        starts[first_start + BUCKETS] = start;
    }
}

// Turns each bucket's count into the place of its run in the tile. Holds one barrier.
void place_runs() {
    uint counts[OWNED];
    uint owned_items = 0u;
    UNROLLED_FOR(which, OWNED) {
        counts[which] = owned_bucket(which) < BUCKETS ? bucket_counts[owned_bucket(which)] : 0u;
        owned_items += counts[which];
    }
    uint place = vkp_prefix_add(owned_items);
    UNROLLED_FOR(which, OWNED) {
        if (owned_bucket(which) < BUCKETS) {
            bucket_counts[owned_bucket(which)] = place;
            run_offsets[owned_bucket(which)] = cursors[which] - place;
        }
        cursors[which] += counts[which];
        place += counts[which];
    }
    if (vkp_thread == WORKGROUP - 1u) {
        kept = place;
    }
}

// In a hot bucket, neighbouring lanes' places are ITEMS apart and would share banks. This permutes
// each run of 32 places, so a row of lanes still reads all banks.
uint spread(uint place) {
    return place ^ (place >> 5u & 31u);
}

uint staged_place(uint item) {
    return item * WORKGROUP + gl_LocalInvocationIndex;
}

// Leaves `bucket_counts` cleared for the next tile.
void store_runs() {
    UNROLLED_FOR(item, ITEMS) {
        if (item_bins[item] < IGNORED) {
            item_places[item] += bucket_counts[bucket_of(item_bins[item])];
            staging[spread(item_places[item])] = item_bins[item];
        } else {
            item_places[item] = ABSENT;
        }
    }
    barrier();
    clear_bucket_counts();
    uint targets[ITEMS];
    UNROLLED_FOR(item, ITEMS) {
        targets[item] = ABSENT;
        if (staged_place(item) < kept) {
            uint bin = staging[spread(staged_place(item))];
            targets[item] = run_offsets[bucket_of(bin)] + staged_place(item);
            parted_bins[targets[item]] = bin;
        }
    }
    UNROLLED_FOR(word, NUMBER_WORDS) {
        barrier();
        UNROLLED_FOR(item, ITEMS) {
            if (item_places[item] != ABSENT) {
                staging[spread(item_places[item])] = item_weights[item][word];
            }
        }
        barrier();
        UNROLLED_FOR(item, ITEMS) {
            if (targets[item] != ABSENT) {
                uint at = word * push.binning.rows * capacity_of_row() + targets[item];
                parted_weights[at] = staging[spread(staged_place(item))];
            }
        }
    }
}

void main() {
    Share share = own_share(all_terms(), TILE);
    if (share.row >= push.binning.rows) {
        return;
    }
    clear_bucket_counts();
    // Its barrier also ends the clearing.
    set_cursors(share);
    for (uint tile = share.first_tile; tile < share.end_tile; ++tile) {
        load_tile(share.row, tile, share.len);
        count_by_bucket();
        barrier();
        place_runs();
        barrier();
        store_runs();
    }
}
