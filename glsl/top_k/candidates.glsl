// A tile's keys that can still be among the k. At first they are all of it. Once they are few they
// lie in the tile's slot in scratch, in their order, and the input is not read again.
// The includer declares slot_keys and slot_indices.

layout(constant_id = 1) const uint ROWS = 16;
#include "../tile/stretch.glsl"

// The last of a slot's indices is their number, or this.
const uint SLOT = TILE / SLOT_SHARE;
const uint NOT_FEW = ~0u;

layout(binding = 0) readonly buffer SourceKeys { Key source_keys[]; };
layout(binding = 3) readonly buffer Thresholds { Threshold thresholds[]; };

// Counts of keys: those better than the threshold, and those that match it.
#define Result uvec2
const uint NUMBER_WORDS = 2u;
const bool WIDE = true, WORD_SUM = false;

Result identity() {
    return Result(0u);
}

Result combine(Result a, Result b) {
    return a + b;
}

#include "../tile/lanes.glsl"

struct Candidates {
    uint tile;
    // The row of the input, so called to tell it from a row of the tile.
    uint line;
    // The tile's first index in that.
    uint first;
    uint len;
    bool in_slot;
};

Candidates candidates_of(uint tile, uint len, bool may_be_few) {
    uint line = tile / tiles_per_row();
    uint first = tile % tiles_per_row() * TILE;
    uint few = may_be_few ? slot_indices[tile * SLOT + SLOT - 1u] : NOT_FEW;
    uint all = min(min(push.extent.row_len, len - line * push.extent.row_len) - first, TILE);
    return Candidates(tile, line, first, few != NOT_FEW ? few : all, few != NOT_FEW);
}

Key stored_key(Candidates of, uint element) {
    uint at = push.select.source_keys_at + of.line * push.extent.row_len + of.first + element;
    return STORED_KEY(source_keys, at);
}

// Keys are as the caller stores them, in the slot too.
Key key_at(Candidates of, uint element) {
    return of.in_slot ? slot_keys[of.tile * SLOT + element] : stored_key(of, element);
}

uint index_at(Candidates of, uint element) {
    return of.in_slot ? slot_indices[of.tile * SLOT + element] : of.first + element;
}

// Whether any invocation has a candidate in this row. A slot fills only the first few.
bool has_row(Candidates of, uint row) {
    return row * vkp_lanes < of.len;
}

Key keys[ROWS];

void load_keys(Candidates of) {
    // A whole tile's loads have no branch each, so that all are in flight at once.
    if (of.len == TILE) {
        UNROLLED_FOR(row, ROWS) {
            keys[row] = stored_key(of, element_of(row));
        }
        return;
    }
    UNROLLED_FOR(row, ROWS) {
        keys[row] = element_of(row) < of.len ? key_at(of, element_of(row)) : Key(0u);
    }
}

shared Threshold shared_threshold;

// Call it once, after the keys' loads are under way. It holds a barrier, which also ends every
// invocation's read of the slot's number.
Threshold threshold_of(Candidates of) {
    if (gl_LocalInvocationIndex == 0u) {
        shared_threshold = thresholds[of.line];
    }
    groupMemoryBarrier();
    barrier();
    return shared_threshold;
}

// Whether a key is better than the threshold, and whether it matches, in the bits from `low` up.
bvec2 standing(Key key, Key prefix, uint low) {
    Key known = ordinal_of(key, push.order.encoding) & key_mask(uvec2(low, 32u * KEY_WORDS));
    return bvec2(key_less(known, prefix), known == prefix);
}
