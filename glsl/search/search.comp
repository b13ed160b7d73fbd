// A binary search of the sorted keys for each needle. Every search takes the same steps, with no
// branch, so an invocation keeps several in flight.
// Reads: sorted keys, needle keys, both lengths. Writes: target.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "../tile/keys.glsl"
#include "../tile/shifted.glsl"
#include "../tile/second_extent.glsl"
#include "../tile/turns.glsl"

// The needles of an invocation.
layout(constant_id = 1) const uint ROWS = 4;
// Whether a needle goes after the keys that equal it.
layout(constant_id = 2) const bool RIGHT = false;
// Whether the needles are 0, 1, 2, ... in the compared bits, and are not read.
layout(constant_id = 3) const bool COUNTING = false;
// Whether both are in rows, and a needle is sought in the same row of the keys.
layout(constant_id = 4) const bool IN_ROWS = false;

layout(binding = 0) readonly buffer SortedKeys { Key sorted_keys[]; };
layout(binding = 1) readonly buffer NeedleKeys { Key needle_keys[]; };
layout(binding = 2) writeonly buffer Target { uint target[]; };
// The length counts the needles, and the second the sorted keys.
layout(push_constant) uniform Push {
    Order order;
    Extent extent;
    Extent second;
    uint sorted_keys_at, needle_keys_at, target_at;
} push;

Key compared_bits = key_mask(push.order.bit_range);

Key compared(Key key) {
    return ordinal_of(key, push.order.encoding) & compared_bits;
}

Key needle_at(uint index) {
    if (COUNTING) {
        return Key(shifted_up(index, push.order.bit_range.x));
    }
    return compared(STORED_KEY(needle_keys, push.needle_keys_at + index));
}

// Such a number is greater than every key.
bool outgrows_bits(uint number) {
    return findMSB(number) >= int(push.order.bit_range.y - push.order.bit_range.x);
}

bool goes_before(uint index, Key needle) {
    Key key = compared(STORED_KEY(sorted_keys, push.sorted_keys_at + index));
    return RIGHT ? !key_less(needle, key) : key_less(key, needle);
}

// The first key of the row in which needle `index` is sought, and that row's keys.
uvec2 row_for(uint index, uint keys) {
    uint row_len = push.second.row_len;
    uint first = min(min(index / push.extent.row_len, ceil_div(keys, row_len)) * row_len, keys);
    return uvec2(first, min(row_len, keys - first));
}

// As `goes_before`, in a row that may be cut short. Nothing past its end goes before a needle.
bool goes_before_in(uvec2 row, uint index, Key needle, uint keys) {
    bool goes = goes_before(min(row.x + index, keys - 1u), needle);
    return goes && index < row.y;
}

// For this invocation's needles of a tile, from number `first` on.
void search_from(uint first, uint len) {
    Key needles[ROWS];
    uint places[ROWS];
    uvec2 sought_in[ROWS];
    uint keys = second_length_in(push.second);
    UNROLLED_FOR(row, ROWS) {
        needles[row] = needle_at(min(first + row * WORKGROUP, len - 1u));
        places[row] = 0u;
        sought_in[row] = IN_ROWS ? row_for(first + row * WORKGROUP, keys) : uvec2(0u, keys);
    }
    // Each answer is one of `choices` places, from its entry of `places` on.
    uint longest = IN_ROWS ? min(keys, push.second.row_len) : keys;
    for (uint choices = longest + 1u; choices > 1u; choices -= choices / 2u) {
        UNROLLED_FOR(row, ROWS) {
            uint middle = places[row] + choices / 2u;
            bool goes = IN_ROWS ? goes_before_in(sought_in[row], middle - 1u, needles[row], keys)
                                : goes_before(middle - 1u, needles[row]);
            places[row] = goes ? middle : places[row];
        }
    }
    UNROLLED_FOR(row, ROWS) {
        uint index = first + row * WORKGROUP;
        if (index < len) {
            target[push.target_at + index] = COUNTING && outgrows_bits(index) ? keys : places[row];
        }
    }
}

void main() {
    const uint tile = ROWS * WORKGROUP;
    uint len = extent_len();
    for (uint first = workgroup_index() * tile + gl_LocalInvocationIndex; first < len; first += all_workgroups() * tile) {
        search_from(first, len);
        if (!TAKES_TURNS) {
            break;
        }
    }
}
