// What the passes so far have found of a row's k-th key (AIR, Zhang and others 2023). Each tile
// works that out for itself from the last pass's histogram, which saves a dispatch for each pass.
// The includer declares `histograms`. A row has one for every pass.
#include "groups.glsl"
#include "../tile/shifted.glsl"

struct Threshold {
    // The key's upper bits, and zeros.
    uvec2 prefix;
    // The places of the k that are left for keys with that prefix. At least 1.
    uint left;
};

// A histogram has its digits' counts, those of their groups, and then the threshold that its pass
// started from. That takes a whole cache line, so that the next histogram is aligned too.
const uint THRESHOLD_ROOM = 32u;
const uint THRESHOLD_AT = RADIX + GROUPS;
const uint HISTOGRAM_WORDS = THRESHOLD_AT + THRESHOLD_ROOM;

// Its first word.
uint histogram_of(uint line, uint pass) {
    return (line * pass_count() + pass) * HISTOGRAM_WORDS;
}

Threshold stored_threshold(uint histogram) {
    uint at = histogram + THRESHOLD_AT;
    return Threshold(uvec2(histograms[at], histograms[at + 1u]), histograms[at + 2u]);
}

shared Threshold earlier_threshold, found_threshold;

// Call it once, after the keys' loads are under way. It holds barriers, which also end every
// invocation's read of the slot's number.
Threshold threshold_of(Candidates of, uint len) {
    Threshold at_start = Threshold(uvec2(0u), min(push.select.k, len_of_line(of.line, len)));
    if (push.select.step == 0u) {
        barrier();
        return at_start;
    }
    uint last_pass = push.select.step - 1u, first = histogram_of(of.line, last_pass);
    if (gl_LocalInvocationIndex == 0u) {
        earlier_threshold = last_pass == 0u ? at_start : stored_threshold(first);
    }
    uint in_group = vkp_thread < GROUPS ? histograms[first + RADIX + vkp_thread] : 0u;
    groupMemoryBarrier();
    // Its barrier also serves the earlier threshold.
    uint below = vkp_prefix_add(in_group);
    Threshold threshold = earlier_threshold;
    uint wanted = threshold.left;
    if (below < wanted && below + in_group >= wanted) {
        uint digit = vkp_thread * GROUP_DIGITS, up_to = below;
        // With no early exit, so that the loads overlap.
        UNROLLED_FOR(i, GROUP_DIGITS) {
            up_to += histograms[first + vkp_thread * GROUP_DIGITS + i];
            digit += uint(up_to < wanted);
            below = up_to < wanted ? up_to : below;
        }
        uvec2 prefix = threshold.prefix | shifted_up(digit, known_from(push.select.step));
        found_threshold = Threshold(prefix, wanted - below);
    }
    barrier();
    return found_threshold;
}

Key known_bits = key_mask(uvec2(known_from(push.select.step), 32u * KEY_WORDS));

// Whether a key is better than the threshold, and whether it matches, in the bits that are known.
bvec2 standing(Key key, Threshold threshold) {
    Key known = ordinal_of(key, push.order.encoding) & known_bits;
    return bvec2(key_less(known, Key(threshold.prefix)), known == Key(threshold.prefix));
}

// The same as two words of marks, among the marked `items`.
uvec2 standings(uint items, Threshold threshold) {
    if (items == 0u || push.select.step == 0u) {
        return uvec2(0u, items);
    }
    uvec2 marks = uvec2(0u);
    UNROLLED_FOR(item, ITEMS) {
        marks |= mix(uvec2(0u), uvec2(1u << item), standing(keys[item], threshold));
    }
    return marks & items;
}
