// One pass of a top-k for a large k: adds a tile's candidates to its row's histogram. A tile needs no
// more than its own best to fill the places that are left, so worse keys are neither added nor kept.
// Reads: source keys. Reads and writes: slots, histograms. Clears: status.
#version 450
#include "common.glsl"

layout(binding = 1) buffer SlotKeys { Key slot_keys[]; };
layout(binding = 2) buffer SlotIndices { uint slot_indices[]; };
layout(binding = 3) buffer Histograms { uint histograms[]; };
layout(binding = 4) writeonly buffer Status { uint status[]; };

#include "slots.glsl"
#include "threshold.glsl"
#include "cut.glsl"

// Of an entry of collect.comp's look-back, which holds two counts. The first entry is the tile counter.
const uint STATUS_WORDS = 4u;

void clear_status(uint tile) {
    if (gl_LocalInvocationIndex < STATUS_WORDS) {
        status[(tile + 1u) * STATUS_WORDS + gl_LocalInvocationIndex] = 0u;
        if (tile == 0u) {
            status[gl_LocalInvocationIndex] = 0u;
        }
    }
}

// Fills the slot if the marked keys are few enough.
void keep_if_few(Candidates of, uint marks) {
    uint count = rank_marks(marks);
    if (gl_LocalInvocationIndex == 0u) {
        slot_indices[of.tile * SLOT + SLOT - 1u] = count < SLOT ? count : NOT_FEW;
    }
    if (count >= SLOT) {
        return;
    }
    UNROLLED_FOR(item, ITEMS) {
        if (is_marked(marks, item)) {
            uint at = of.tile * SLOT + rank_of(marks, item);
            slot_keys[at] = keys[item];
            slot_indices[at] = of.first + element_of(item);
        }
    }
}

// Up to this many candidates cost less than clearing and scanning a histogram of their own.
const uint HANDFUL = 128u;

void count_directly(Candidates of, Threshold threshold, uint histogram) {
    for (uint element = gl_LocalInvocationIndex; element < of.len; element += WORKGROUP) {
        Key key = key_at(of, element);
        if (standing(key, threshold).y) {
            uint digit = bits_of(ordinal_of(key, push.order.encoding), digit_of_pass(push.select.step));
            atomicAdd(histograms[histogram + digit], 1u);
            atomicAdd(histograms[histogram + RADIX + digit / GROUP_DIGITS], 1u);
        }
    }
}

// Adds the counts up to digit `last`. Its group's count takes in later digits too, which does no
// harm: the row's own cut is not after any tile's.
void add_counts(uint histogram, uint last) {
    for (uint digit = gl_LocalInvocationIndex; digit <= last; digit += WORKGROUP) {
        if (COUNT_OF(digit) != 0u) {
            atomicAdd(histograms[histogram + digit], COUNT_OF(digit));
        }
    }
    if (own_group_count != 0u && vkp_thread * GROUP_DIGITS <= last) {
        atomicAdd(histograms[histogram + RADIX + vkp_thread], own_group_count);
    }
}

void count_in_shared_memory(Candidates of, uint items, Threshold threshold, uint histogram) {
    uvec2 stands = standings(items, threshold);
    Digit digit = digit_of_pass(push.select.step);
    UNROLLED_FOR(item, ITEMS) {
        digits[item] = bits_of(ordinal_at(item), digit);
    }
    count_digits(stands.y, push.select.step == 0u && of.len == TILE);
    Cut found = find_cut(threshold.left);
    add_counts(histogram, found.digit);
    if (of.in_slot) {
        return;
    }
    if (found.below + found.count >= SLOT) {
        if (gl_LocalInvocationIndex == 0u) {
            slot_indices[of.tile * SLOT + SLOT - 1u] = NOT_FEW;
        }
        return;
    }
    uint up_to_cut = 0u;
    UNROLLED_FOR(item, ITEMS) {
        up_to_cut |= digits[item] <= found.digit ? 1u << item : 0u;
    }
    keep_if_few(of, stands.x | stands.y & up_to_cut);
}

void main() {
    uint len = extent_len(), tile = workgroup_index(), pass = push.select.step;
    if (tile >= tile_count(len)) {
        return;
    }
    Candidates of = candidates_of(tile, len);
    bool is_handful = of.in_slot && of.len <= HANDFUL;
    uint items = 0u;
    if (!is_handful) {
        items = load_keys(of);
        clear_counts();
    }
    Threshold threshold = threshold_of(of, len);
    uint histogram = histogram_of(of.line, pass);
    if (pass == 0u) {
        clear_status(tile);
    } else if (of.first == 0u && gl_LocalInvocationIndex == 0u) {
        histograms[histogram + THRESHOLD_AT] = threshold.prefix.x;
        histograms[histogram + THRESHOLD_AT + 1u] = threshold.prefix.y;
        histograms[histogram + THRESHOLD_AT + 2u] = threshold.left;
    }
    if (is_handful) {
        count_directly(of, threshold, histogram);
    } else {
        count_in_shared_memory(of, items, threshold, histogram);
    }
}
