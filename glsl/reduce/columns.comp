// The reduction of elements that are WIDTH numbers each, such as the features of a graph's edges.
// Neighbouring invocations take neighbouring columns, so each number is read once, coalesced.
//
// A part (a row, a segment or the whole) is cut into blocks from its first element on: of 128
// elements at level 1, of 128 such blocks at level 2, and so on. One dispatch for each level totals
// the blocks that are full. The last, of level 0, adds what is left of each level to a part's result,
// which is fewer than 128 of each. So a long part spreads over the device, and its bits depend only
// on its own elements.
// Reads: source, offsets, partials of lower levels. Writes: partials, or at level 0 target.
#version 450
#include "common.glsl"
#include "../tile/extent.glsl"
#include "../tile/turns.glsl"

layout(constant_id = 18) const uint WIDTH = 8;
const uint FAN_BITS = 7u;

layout(binding = 2) buffer Partials { Result partials[]; };
layout(push_constant) uniform Push {
    Extent extent;
    uint source_at, target_at;
    uint level;
    // A whole input has a result even if it is empty.
    uint is_whole;
    // Whether an index counts from the start of the input, and not of its part.
    uint absolute;
} push;
#include "source.glsl"
#include "target.glsl"

// The loads that an invocation keeps in flight.
const uint IN_FLIGHT = 8u;

// Full blocks of one level never overlap, so each has a slot to itself: that of the input's own
// stretch of that length in which it starts. The levels' slots lie one after another.
uint slot_of(uint level, uint first) {
    uint slot = first >> FAN_BITS * level;
    for (uint lower = 1u; lower < level; ++lower) {
        slot += push.extent.capacity >> FAN_BITS * lower;
    }
    return slot;
}

Result add_elements(Result sum, uint first, uint count, uint column) {
    for (uint done = 0u; done < count; done += IN_FLIGHT) {
        uvec2 numbers[IN_FLIGHT];
        UNROLLED_FOR(i, IN_FLIGHT) {
            numbers[i] = uvec2(0u);
            if (done + i < count) {
                numbers[i] = read_number((first + done + i) * WIDTH + column, 0u);
            }
        }
        UNROLLED_FOR(i, IN_FLIGHT) {
            sum = done + i < count ? combine(sum, load(numbers[i], first + done + i)) : sum;
        }
    }
    return sum;
}

Result add_partials(Result sum, uint first_slot, uint count, uint column) {
    for (uint done = 0u; done < count; done += BATCH) {
        Result totals[BATCH];
        UNROLLED_FOR(i, BATCH) {
            totals[i] = partials[(first_slot + min(done + i, count - 1u)) * WIDTH + column];
        }
        UNROLLED_FOR(i, BATCH) {
            sum = done + i < count ? combine(sum, totals[i]) : sum;
        }
    }
    return sum;
}

// The total of the elements in `range`, by the blocks of `top_level` and below.
Result total_of(uvec2 range, uint top_level, uint column) {
    Result sum = identity();
    uint first = range.x;
    for (uint level = top_level; level > 0u; --level) {
        uint count = (range.y - first) >> FAN_BITS * level;
        sum = add_partials(sum, slot_of(level, first), count, column);
        first += count << FAN_BITS * level;
    }
    return add_elements(sum, first, range.y - first, column);
}

// The part that holds element `index`. It may be empty where that is shorter than `least_len`.
uvec2 part_around(uint index, uint least_len, uint len) {
    if (push.extent.has_offsets == 0u) {
        return index < len ? row_around(push.extent, index, len) : uvec2(0u);
    }
    uint low = 0u, high = len;
    uint before = offset_of(push.extent, low), after = offset_of(push.extent, high);
    while (high - low > 1u && after - before >= least_len) {
        uint middle = low + (high - low) / 2u, offset = offset_of(push.extent, middle);
        bool is_before = offset <= index;
        low = is_before ? middle : low;
        before = is_before ? offset : before;
        high = is_before ? high : middle;
        after = is_before ? after : offset;
    }
    bool is_found = high - low == 1u && before <= index;
    return is_found ? uvec2(before, min(after, push.extent.capacity)) : uvec2(0u);
}

// The full block that starts in stretch number `stretch` of the input, or else an empty range.
uvec2 block_in(uint stretch, uint len) {
    uint block_len = 1u << FAN_BITS * push.level;
    // Wherever in the stretch it starts, it reaches the last element.
    uint last = (stretch + 1u) * block_len - 1u;
    uvec2 part = part_around(last, block_len, len);
    uint first = last - (last - part.x & block_len - 1u);
    return first + block_len <= part.y ? uvec2(first, first + block_len) : uvec2(0u);
}

// Bad offsets give a range that is still within the source.
uvec2 range_of(uint part, uint len) {
    uvec2 bounds = part_bounds(push.extent, part, len);
    return uvec2(min(bounds.x, bounds.y), bounds.y);
}

void reduce_column(uint which, uint column, uint len) {
    bool is_last = push.level == 0u;
    uvec2 range = is_last ? range_of(which, len) : block_in(which, len);
    uint count = range.y - range.x;
    uint top_level = is_last ? uint(findMSB(count | 1u)) / FAN_BITS : push.level - 1u;
    Result sum = total_of(range, top_level, column);
    if (is_last) {
        if (FINDS_INDEX && push.absolute == 0u && sum.z != ~0u) {
            sum.z -= range.x;
        }
        store_result(which * WIDTH + column, 0u, sum, count);
    } else if (count != 0u) {
        partials[slot_of(push.level, range.x) * WIDTH + column] = sum;
    }
}

void main() {
    uint len = extent_len();
    uint elements = push.extent.has_offsets != 0u ? push.extent.capacity : len;
    uint parts = push.is_whole != 0u ? 1u : part_count(push.extent, len);
    uint items = (push.level == 0u ? parts : elements >> FAN_BITS * push.level) * WIDTH;
    uint first = workgroup_index() * WORKGROUP + gl_LocalInvocationIndex;
    for (uint item = first; item < items; item += all_workgroups() * WORKGROUP) {
        reduce_column(item / WIDTH, item % WIDTH, len);
    }
}
