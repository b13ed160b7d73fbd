// The bins of one invocation's part of a tile. Follows the push constant `binning`.

// Per invocation, in fours.
layout(constant_id = 1) const uint QUADS = 2;
const uint ITEMS = 4u * QUADS;
const uint TILE = WORKGROUP * ITEMS;

const uint INTEGERS = 0u, FLOATS = 1u, CLAMPED_FLOATS = 2u, WIDE_INTEGERS = 3u;
layout(constant_id = 2) const uint VALUES = 0;

// In place of a bin: a value that is out of range, and no value at all.
const uint IGNORED = ~0u - 1u, ABSENT = ~0u;
uint item_bins[ITEMS];

// Orders as the float does, with both zeros equal and whatever the driver does to denormals.
int rank_of(uint bits) {
    return bits < 0x80000000u ? int(bits) : -int(bits & 0x7FFFFFFFu);
}

uint bin_among(uint bins, uint bits) {
    if (VALUES == INTEGERS || VALUES == WIDE_INTEGERS) {
        // A negative value is a large unsigned one.
        return bits < bins ? bits : IGNORED;
    }
    vec3 range = push.binning.range;
    int rank = rank_of(bits);
    int low = rank_of(floatBitsToUint(range.x)), high = rank_of(floatBitsToUint(range.y));
    bool outside = rank < low || rank > high;
    if (abs(rank) > 0x7F800000 || (outside && VALUES == FLOATS)) {
        return IGNORED;
    }
    if (rank <= low || rank >= high) {
        return rank <= low ? 0u : bins - 1u;
    }
    precise float place = (uintBitsToFloat(bits) - range.x) * range.z;
    return min(uint(place), bins - 1u);
}

shared uint workgroup_ignored;

uint count_ignored() {
    uint count = 0u;
    UNROLLED_FOR(item, ITEMS) {
        count += uint(item_bins[item] == IGNORED);
    }
    return count;
}
