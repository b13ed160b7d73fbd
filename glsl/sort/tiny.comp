// Sorts segments of up to GROUP keys, many to a workgroup. It is a merge sort by ranks: in each
// round a key finds, by binary search, how many keys of the neighbouring sorted run go before it.
// Reads: source keys and values, the list, and the device's count. Writes: target keys and values.
#version 450
#include "vkprim/workgroup.glsl"
#include "vkprim/grid.glsl"
#include "order.glsl"
#include "data.glsl"
#include "short_segments.glsl"

// A power of two, at most the workgroup.
layout(constant_id = 1) const uint GROUP = 32;
// Keys per invocation, each of another segment, so that several loads are in flight.
layout(constant_id = 2) const uint ROWS = 4;
const uint SLOTS = ROWS * WORKGROUP;

// Two sides, of which a round reads one and writes the other. They hold the numbers that keys sort by,
// and in the end one holds the sorted keys. The source may be the target, and passing everything
// through shared memory ends all loads before any store.
shared Key sides[2u * SLOTS];
shared Value sorted_values[VALUE_WORDS > 0 ? SLOTS : 1u];

uint element = gl_LocalInvocationIndex % GROUP;
uvec2 ranges[ROWS];
Key keys[ROWS];
Value values[ROWS];
Key numbers[ROWS];
// Each key's place in its sorted run.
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

// Of the `width` sorted numbers from `first` on, those that are less than `bound`.
uint count_less(uint first, uint width, Key bound) {
    uint at = first;
    [[unroll]] for (uint step = GROUP / 4u; step > 0u; step /= 2u) {
        if (step < width) {
            at += key_less(sides[at + (step - 1u)], bound) ? step : 0u;
        }
    }
    return at - first + uint(key_less(sides[at], bound));
}

// Gives the start of the side that is free. A key stays with its invocation, and only its number moves.
uint rank_keys() {
    uint side = 0u;
    [[unroll]] for (uint width = 1u; width < GROUP; width *= 2u) {
        uint own_run = gl_LocalInvocationIndex & ~(width - 1u);
        UNROLLED_FOR(row, ROWS) {
            sides[side + row * WORKGROUP + own_run + ranks[row]] = numbers[row];
        }
        barrier();
        // The left run wins ties, so a key of the right one counts the numbers below its successor.
        bool is_right = (gl_LocalInvocationIndex & width) != 0u;
        Key minus_one_if_right = is_right ? LAST_KEY : Key(0u);
        UNROLLED_FOR(row, ROWS) {
            Key bound = key_minus(numbers[row], minus_one_if_right);
            uint less = count_less(side + row * WORKGROUP + (own_run ^ width), width, bound);
            // The last number has no successor.
            ranks[row] += key_less(bound, numbers[row]) ? width : less;
        }
        side = SLOTS - side;
    }
    return side;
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
        numbers[row] = element < ranges[row].y ? number : LAST_KEY;
        ranks[row] = 0u;
    }
    uint sorted = rank_keys();
    UNROLLED_FOR(row, ROWS) {
        if (element < ranges[row].y) {
            uint slot = slot_of(row) - element + ranks[row];
            sides[sorted + slot] = keys[row];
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
            STORE_KEY_OF_RUN(target_keys, at, sides[sorted + slot_of(row)], element > 0u,
                             element + 1u < ranges[row].y, sides[sorted + slot_of(row) + 1u]);
        }
#if VALUE_WORDS > 0
        if (element < ranges[row].y) {
            target_values[push.data.target_values_at + index] = sorted_values[slot_of(row)];
        }
#endif
    }
}
