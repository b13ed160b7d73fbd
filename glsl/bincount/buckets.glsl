// A row's bins in buckets: runs of neighbouring bins that one private histogram holds.
// Include it after bins.glsl.

layout(constant_id = 6) const uint BUCKET_BITS = 11;
layout(constant_id = 7) const uint BUCKETS = 512;

uint bucket_of(uint bin) {
    return bin >> BUCKET_BITS;
}

shared uint bucket_counts[BUCKETS];
// For each item, the count that it met in its bucket.
uint item_places[ITEMS];

void clear_bucket_counts() {
    for (uint bucket = gl_LocalInvocationIndex; bucket < BUCKETS; bucket += WORKGROUP) {
        bucket_counts[bucket] = 0u;
    }
}

// The items of a hot bucket go in one addition. One by one they would all queue for the same word.
void count_by_bucket() {
    uint differences = 0u;
    UNROLLED_FOR(item, ITEMS) {
        differences |= item_bins[item] ^ item_bins[0];
    }
    if (item_bins[0] < IGNORED && bucket_of(differences) == 0u) {
        uint first = atomicAdd(bucket_counts[bucket_of(item_bins[0])], ITEMS);
        UNROLLED_FOR(item, ITEMS) {
            item_places[item] = first + item;
        }
        return;
    }
    UNROLLED_FOR(item, ITEMS) {
        item_places[item] = 0u;
        if (item_bins[item] < IGNORED) {
            item_places[item] = atomicAdd(bucket_counts[bucket_of(item_bins[item])], 1u);
        }
    }
}
