// A histogram of one digit in shared memory, and the digit at which it reaches some count.
#include "groups.glsl"

// A gap after each 32 counts spreads those that are GROUP_DIGITS apart over the banks.
const uint COUNT_WORDS = RADIX + RADIX / 32u;
shared uint counts[COUNT_WORDS];
#define COUNT_OF(digit) counts[(digit) + (digit) / 32u]

// The caller puts a barrier after it.
void clear_counts() {
    [[unroll]] for (uint first = 0u; first < COUNT_WORDS; first += WORKGROUP) {
        if (first + WORKGROUP <= COUNT_WORDS || first + gl_LocalInvocationIndex < COUNT_WORDS) {
            counts[first + gl_LocalInvocationIndex] = 0u;
        }
    }
}

// Of this invocation's items, in the present pass.
uint digits[ITEMS];

// Counts those of the marked items. In a first pass, `all_marked` mostly holds for a whole tile.
void count_digits(uint marks, bool all_marked) {
    if (all_marked) {
        UNROLLED_FOR(item, ITEMS) {
            atomicAdd(COUNT_OF(digits[item]), 1u);
        }
        return;
    }
    UNROLLED_FOR(item, ITEMS) {
        if (is_marked(marks, item)) {
            atomicAdd(COUNT_OF(digits[item]), 1u);
        }
    }
}

struct Cut {
    uint digit;
    // The keys with a lower digit, and those with this one.
    uint below, count;
};

shared Cut cut;
// After `find_cut`: the keys in this invocation's group of digits.
uint own_group_count;

// Finds the least digit up to which there are `wanted` keys, which is not 0, or else the last. It
// begins and ends with a barrier.
Cut find_cut(uint wanted) {
    barrier();
    uint first = min(vkp_thread, GROUPS - 1u) * GROUP_DIGITS;
    bool has_group = vkp_thread < GROUPS;
    own_group_count = 0u;
    // A group starts after a gap, or else holds none.
    uint first_word = first + first / 32u;
    UNROLLED_FOR(i, GROUP_DIGITS) {
        own_group_count += counts[first_word + (i + i / 32u)];
    }
    own_group_count = has_group ? own_group_count : 0u;
    uint below = vkp_prefix_add(own_group_count);
    bool reaches = below + own_group_count >= wanted || vkp_thread == GROUPS - 1u;
    if (has_group && below < wanted && reaches) {
        uint digit = first;
        while (digit + 1u < first + GROUP_DIGITS && below + COUNT_OF(digit) < wanted) {
            below += COUNT_OF(digit);
            ++digit;
        }
        cut = Cut(digit, below, COUNT_OF(digit));
    }
    barrier();
    return cut;
}
