// Sorts segments of up to GROUP keys, many to a workgroup: each key counts those that go before it.
// Reads: source keys and values, the list, and the device's count. Writes: target keys and values.
#version 450
#include "vkprim/workgroup.glsl"
#include "vkprim/grid.glsl"
#include "order.glsl"
#include "data.glsl"
#include "short_segments.glsl"

// A multiple of STEP that divides the workgroup.
layout(constant_id = 1) const uint GROUP = 32;
// Keys per invocation, each of another segment, so that several loads are in flight.
layout(constant_id = 2) const uint ROWS = 4;
const uint STEP = 8u;

shared Key numbers[ROWS * WORKGROUP];
// The source may be the target. Passing everything through here ends all loads before any store.
shared Key sorted_keys[ROWS * WORKGROUP];
shared Value sorted_values[VALUE_WORDS > 0 ? ROWS * WORKGROUP : 1u];

uint element = gl_LocalInvocationIndex % GROUP;
uvec2 ranges[ROWS];
Key keys[ROWS];
Value values[ROWS];
uint ranks[ROWS];

uint slot_of(uint row) {
    return row * WORKGROUP + gl_LocalInvocationIndex;
}

// Invocations without a key read a neighbour's, so that no load needs a branch.
void load_segments(uint first, uint len) {
    uint segments = short_segments(len);
    UNROLLED_FOR(row, ROWS) {
        ranges[row] = short_segment(min(first + slot_of(row) / GROUP, segments - 1u), len);
    }
    UNROLLED_FOR(row, ROWS) {
        uint index = ranges[row].x + min(element, ranges[row].y - 1u);
        keys[row] = STORED_KEY(source_keys, push.data.source_keys_at + index);
        values[row] = Value(has_flag(ABSOLUTE) ? index : element);
#if VALUE_WORDS > 0
        if (!has_flag(MAKE_INDICES)) {
            values[row] = source_values[push.data.source_values_at + index];
        }
#endif
        ranges[row].y = first + slot_of(row) / GROUP < segments ? ranges[row].y : 0u;
    }
}

// The rows are the inner loop: some compilers do not unroll a loop that holds another of unknown
// length, and then keep the arrays in memory.
void rank_keys() {
    Key own[ROWS];
    uint longest = 0u;
    UNROLLED_FOR(row, ROWS) {
        own[row] = numbers[slot_of(row)];
        ranks[row] = 0u;
        longest = max(longest, ranges[row].y);
    }
    for (uint start = 0u; start < longest; start += STEP) {
        UNROLLED_FOR(row, ROWS) {
            UNROLLED_FOR(step, STEP) {
                Key other = numbers[slot_of(row) - element + start + step];
                bool wins_ties = start + step < element;
                ranks[row] += uint(wins_ties ? !key_less(own[row], other) : key_less(other, own[row]));
            }
        }
    }
}

void main() {
    uint len = extent_len();
    uint first = workgroup_index() * (ROWS * WORKGROUP / GROUP);
    if (first >= short_segments(len)) {
        return;
    }
    load_segments(first, len);
    UNROLLED_FOR(row, ROWS) {
        Key number = compared(encode_key(keys[row], push.order.encoding)) & key_mask(push.order.bit_range);
        numbers[slot_of(row)] = element < ranges[row].y ? number : LAST_KEY;
    }
    barrier();
    rank_keys();
    UNROLLED_FOR(row, ROWS) {
        if (element < ranges[row].y) {
            uint slot = slot_of(row) - element + ranks[row];
            sorted_keys[slot] = keys[row];
            if (VALUE_WORDS > 0) {
                sorted_values[slot] = values[row];
            }
        }
    }
    barrier();
    UNROLLED_FOR(row, ROWS) {
        uint index = target_of(first + slot_of(row) / GROUP, ranges[row].x, len) + element;
        ranges[row].y = min(ranges[row].y, push.keep);
        if (element < ranges[row].y && !has_flag(DROP_KEYS)) {
            uint at = push.data.target_keys_at + index;
            STORE_KEY_OF_RUN(target_keys, at, sorted_keys[slot_of(row)], element > 0u,
                             element + 1u < ranges[row].y, sorted_keys[slot_of(row) + 1u]);
        }
#if VALUE_WORDS > 0
        if (element < ranges[row].y) {
            target_values[push.data.target_values_at + index] = sorted_values[slot_of(row)];
        }
#endif
    }
}
