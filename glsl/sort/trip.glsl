// What one recorded sweep has to do for the keys at hand. Follows the state and locate.glsl.
//
// The host records `push.trips` sweeps, enough for any keys. The first and the last always run, and
// those after the first drop out in pairs, so each one's source and target stay right. The sweeps
// that run take the needed digits in turn, and one that has no digit left only copies.

#include "differences.glsl"

struct Trip {
    bool runs;
    // Its mask is 0 where the trip only copies.
    Digit digit;
    // The digit's number in the key, and the number of earlier trips that did more than copy.
    uint pass;
    uint round;
    // Whether the digits with their top bit set go first.
    bool upper_half_first;
    // Whether it writes each index with the rest of its key, as one word.
    bool packs;
};

// The digits that need a pass, as a bit each, and the one whose upper half goes first, if any.
uint needed_digits(out uint turned_digit) {
    uint top = uint(max(highest_bit(state.all_edges), 0));
    uint second_edge = uint(highest_bit(state.all_edges & ~only_bit(top)) + 1);
    uint last = (max(second_edge, push.bit_range.x) - push.bit_range.x) / DIGIT_BITS;
    uint its_top = push.bit_range.x + (last + 1u) * DIGIT_BITS - 1u;
    bool turned = its_top < top && has_bit(state.first_key, its_top) != has_bit(state.first_key, top);
    turned_digit = turned ? last : ~0u;
    return state.varying_digits & ((2u << last) - 1u);
}

// With all bits set between the lowest and the highest.
uint without_gaps(uint bits) {
    return bits == 0u ? 0u : (2u << findMSB(bits)) - (1u << findLSB(bits));
}

Trip plan_trip() {
    uint turned_digit = ~0u;
    uint needed = (1u << passes_of(push.bit_range)) - 1u;
    if (!SEGMENTED) {
        needed = needed_digits(turned_digit);
    }
    // A packed word holds neighbouring digits.
    uint visited = push.packed_trips != 0u ? without_gaps(needed) : needed;
    uint running = max(uint(bitCount(visited)), min(push.trips, 2u));
    running += (push.trips - running) & 1u;
    uint later = push.trip == 0u ? running - 1u : push.trips - 1u - push.trip;
    for (uint earlier = later + 1u; earlier < running; ++earlier) {
        visited &= visited - 1u;
    }

    Trip trip;
    trip.runs = push.trip == 0u || later + 1u < running;
    trip.pass = uint(max(findLSB(visited), 0));
    trip.round = uint(bitCount(needed & ((1u << trip.pass) - 1u)));
    trip.upper_half_first = trip.pass == turned_digit;
    trip.packs = later != 0u && later <= push.packed_trips;
    trip.digit = digit_of_pass(push.bit_range, trip.pass);
    if ((visited & needed & (1u << trip.pass)) == 0u) {
        trip.digit.mask = 0u;
    }
    if ((push.flags & PACKED) != 0u) {
        uint in_word = min(push.packed_trips, running - 1u) - 1u - later;
        trip.digit.shift = push.index_bits + in_word * DIGIT_BITS;
    }
    return trip;
}
