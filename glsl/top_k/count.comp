// One pass of a top-k: adds a tile's candidates to its row's histogram. A tile needs no more than
// its own best to fill the places that are left, so worse keys are neither added nor kept.
// Reads: source keys, thresholds. Adds to: histograms. Reads and writes: slots. Clears: status.
#version 450
#include "common.glsl"

layout(binding = 1) buffer SlotKeys { Key slot_keys[]; };
layout(binding = 2) buffer SlotIndices { uint slot_indices[]; };
layout(binding = 4) writeonly buffer Status { uint status[]; };
layout(binding = 5) buffer Histograms { uint histograms[]; };

#include "candidates.glsl"
#include "cut.glsl"

uint digit_of(Key key) {
    uint mask = (1u << (push.digit_bits.y - push.digit_bits.x)) - 1u;
    return key_bits_from(ordinal_of(key, push.order.encoding), push.digit_bits.x) & mask;
}

// For the look-back of collect.comp. The first entry is the tile counter.
void clear_status(uint tile) {
    const uint entry_words = 2u * NUMBER_WORDS;
    if (gl_LocalInvocationIndex < entry_words) {
        status[(tile + 1u) * entry_words + gl_LocalInvocationIndex] = 0u;
        if (tile == 0u) {
            status[gl_LocalInvocationIndex] = 0u;
        }
    }
}

// Fills the slot if the keys in `stay`, which has a bit for each row, are few enough.
void keep_if_few(Candidates of, uint stay) {
    Result total;
    uint place = subgroups_before(Result(vkp_subgroup_add(bitCount(stay)), 0u), total).x;
    if (gl_LocalInvocationIndex == 0u) {
        slot_indices[of.tile * SLOT + SLOT - 1u] = total.x < SLOT ? total.x : NOT_FEW;
    }
    if (total.x >= SLOT) {
        return;
    }
    UNROLLED_FOR(row, ROWS) {
        bool stays = (stay >> row & 1u) != 0u;
        uint at = of.tile * SLOT + rank_vote(stays, place);
        if (stays) {
            slot_keys[at] = keys[row];
            slot_indices[at] = of.first + element_of(row);
        }
    }
}

// Up to this many candidates cost less than clearing and scanning a histogram of their own.
const uint HANDFUL = 128u;

void count_directly(Candidates of) {
    Threshold threshold = threshold_of(of);
    for (uint element = gl_LocalInvocationIndex; element < of.len; element += WORKGROUP) {
        Key key = key_at(of, element);
        if (standing(key, Key(threshold.prefix), push.digit_bits.y).y) {
            atomicAdd(histograms[of.line * RADIX + digit_of(key)], 1u);
        }
    }
}

void main() {
    uint len = extent_len();
    uint tile = workgroup_index();
    if (tile >= tiles_of(len)) {
        return;
    }
    bool is_first = push.digit_bits.y == 32u * KEY_WORDS;
    Candidates of = candidates_of(tile, len, !is_first);
    if (of.in_slot && of.len <= HANDFUL) {
        count_directly(of);
        return;
    }
    load_keys(of);
    if (is_first) {
        clear_status(tile);
    }
    for (uint digit = gl_LocalInvocationIndex; digit < RADIX; digit += WORKGROUP) {
        COUNT_OF(digit) = 0u;
    }
    Threshold threshold = threshold_of(of);
    uint better = 0u, matching = 0u;
    UNROLLED_FOR(row, ROWS) {
        if (!has_row(of, row)) {
            continue;
        }
        bvec2 stands = standing(keys[row], Key(threshold.prefix), push.digit_bits.y);
        better |= uint(stands.x && element_of(row) < of.len) << row;
        if (stands.y && element_of(row) < of.len) {
            matching |= 1u << row;
            uint digit = digit_of(keys[row]);
            atomicAdd(COUNT_OF(digit), 1u);
        }
    }
    uint last = find_cut(threshold.left).x;
    for (uint digit = gl_LocalInvocationIndex; digit <= last; digit += WORKGROUP) {
        if (COUNT_OF(digit) != 0u) {
            atomicAdd(histograms[of.line * RADIX + digit], COUNT_OF(digit));
        }
    }
    if (!of.in_slot) {
        UNROLLED_FOR(row, ROWS) {
            matching &= ~(uint(digit_of(keys[row]) > last) << row);
        }
        keep_if_few(of, better | matching);
    }
}
