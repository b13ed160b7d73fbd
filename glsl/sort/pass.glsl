// What each recorded pass of one sweep has to do for the keys at hand. Follows the state and
// locate.glsl.
//
// The host cannot see the keys, so it records `push.passes` passes, enough for any. The histogram
// then finds which digits need sorting, and the passes that are not needed drop out. The host has
// also fixed the buffers of each pass, which take turns as source and target. So the first and the
// last pass always run, and those after the first drop out two at a time. The passes that run take
// the needed digits from the least significant up, and one that has no digit left only copies.
//
// For 64-bit keys that need digits 0, 1 and 2:
//
//     recorded pass   0   1   2   3   4   5   6   7
//     sorts digit     0   -   -   -   -   1   2   (copies)

#include "differences.glsl"

struct Pass {
    bool runs;
    // Its mask is 0 where the pass only copies.
    Digit digit;
    uint digit_number;
    // The number of earlier passes that did more than copy.
    uint round;
    // Whether the keys with the top bit of the digit set go first; see differences.glsl.
    bool upper_half_first;
    // Whether it writes each index with the rest of its key, as one word.
    bool packs;
};

const uint NO_DIGIT = ~0u;

// Sets of digits have a bit for each, by its number.
struct Needs {
    uint digits;
    // The digit whose upper half goes first, or NO_DIGIT.
    uint turned_digit;
};

Needs needs_of_keys() {
    if (SEGMENTED) {
        // Each segment has other keys, so nothing is left out.
        return Needs((1u << digits_in(push.order.bit_range)) - 1u, NO_DIGIT);
    }
    // All bits from the highest that varies down to `lowest_repeat` change together. The digit that
    // holds that one stands for them all, so no higher digit is needed.
    uint highest_varying = uint(max(highest_bit(state.all_edges), 0));
    uint lowest_repeat = uint(highest_bit(state.all_edges & ~only_bit(highest_varying)) + 1);
    uint last_digit = (max(lowest_repeat, push.order.bit_range.x) - push.order.bit_range.x) / DIGIT_BITS;
    uint up_to_last = (2u << last_digit) - 1u;

    // Where its top bit is the opposite of the highest that varies, it orders its halves backwards.
    uint its_top_bit = push.order.bit_range.x + (last_digit + 1u) * DIGIT_BITS - 1u;
    bool is_turned = its_top_bit < highest_varying
        && has_bit(state.first_key, its_top_bit) != has_bit(state.first_key, highest_varying);
    return Needs(state.varying_digits & up_to_last, is_turned ? last_digit : NO_DIGIT);
}

// The digits that get a pass. A packed word holds neighbouring digits, and each packed pass takes
// the next of them, so there a constant digit between two needed ones gets a pass too.
uint digits_with_a_pass(Needs needs) {
    if (push.packed_passes == 0u || needs.digits == 0u) {
        return needs.digits;
    }
    return (2u << findMSB(needs.digits)) - (1u << findLSB(needs.digits));
}

// How many passes drop out. Those are the recorded passes from number 1 to that number.
uint dropped_passes(Needs needs) {
    uint first_and_last = min(push.passes, 2u);
    uint must_run = max(uint(bitCount(digits_with_a_pass(needs))), first_and_last);
    uint droppable = push.passes - must_run;
    return droppable - droppable % 2u;
}

bool pass_runs(uint recorded_pass, uint dropped) {
    return recorded_pass == 0u || recorded_pass > dropped;
}

// For the recorded pass number `push.pass`.
Pass plan_pass(Needs needs) {
    uint dropped = dropped_passes(needs);
    uint passes_before = push.pass - min(push.pass, dropped);
    uint passes_after = push.passes - dropped - 1u - passes_before;
    uint digits_left = digits_with_a_pass(needs);
    for (uint earlier = 0u; earlier < passes_before; ++earlier) {
        // Removes the lowest.
        digits_left &= digits_left - 1u;
    }

    Pass pass;
    pass.runs = pass_runs(push.pass, dropped);
    pass.digit_number = uint(max(findLSB(digits_left), 0));
    uint own_digit = 1u << pass.digit_number;
    pass.round = uint(bitCount(needs.digits & (own_digit - 1u)));
    pass.upper_half_first = pass.digit_number == needs.turned_digit;
    pass.digit = digit_at(push.order.bit_range, pass.digit_number);
    if ((digits_left & needs.digits & own_digit) == 0u) {
        pass.digit.mask = 0u;
    }

    // The last `push.packed_passes` read packed words, so the one before them packs. The first pass
    // never reads any, even if fewer than that follow it.
    pass.packs = passes_after != 0u && passes_after <= push.packed_passes;
    if (has_flag(PACKED)) {
        uint packed_running = min(push.packed_passes, push.passes - dropped - 1u);
        uint digit_in_word = packed_running - 1u - passes_after;
        pass.digit.shift = push.data.index_bits + digit_in_word * DIGIT_BITS;
    }
    return pass;
}
