// Counts all digits of the keys in one read, for one sweep, and finds how the keys of a whole input
// differ. A workgroup takes several full tiles, or just one where they may belong to different
// segments.
// Reads: keys, and the leading one apart. Adds to: digit offsets, differences. Clears: status.
#version 450
#include "digit.glsl"
#include "state.glsl"

layout(constant_id = 2) const uint DIGITS = 4;

layout(binding = 0) readonly buffer SourceKeys { Key source_keys[]; };
layout(binding = 1) buffer SortState { STATE_MEMBERS };
layout(binding = 2) writeonly buffer Status { uint status[]; };
layout(binding = 3) readonly buffer Leading { Key leading_keys[]; };
layout(push_constant) uniform Push {
    Order order;
    uint encodes;
    uint source_keys_at;
    uint leading_keys_at;
} push;

#include "locate.glsl"
#include "visit.glsl"
#include "differences.glsl"

shared uint histograms[DIGITS * RADIX];
// The workgroup's two words of edges, then its varying digits.
const uint FOUND_WORDS = 3u;
shared uint found[FOUND_WORDS];

// Stays zero for segments, whose histogram then takes its short cut for small numbers.
Key first = Key(0u);
// Of all the keys that this invocation has seen.
Key differences = Key(0u);
Key edges = Key(0u);

// This invocation's keys that differ from the first key in one bit.
uint count_differing(uint bit) {
    uint ones = 0u;
    UNROLLED_FOR(row, KEYS) {
        ones += key_word(visited[row], bit / 32u) >> (bit % 32u) & 1u;
    }
    return has_bit(as_two_words(first), bit) ? KEYS - ones : ones;
}

// For a digit that is either the first key's or its complement in each key. Counted one by one, they
// would all queue for the same two words.
void add_two_values(uint number, Digit digit, uint complements) {
    uint usual = bits_of(first, digit);
    atomicAdd(histograms[number * RADIX + usual], KEYS - complements);
    if (complements != 0u) {
        atomicAdd(histograms[number * RADIX + (usual ^ digit.mask)], complements);
    }
}

void count_full_tile(Key tile_edges) {
    uint complements = 0u;
    // Whether the digit below has just the same keys complemented, as all the upper digits of
    // small signed numbers have.
    bool repeats_the_last = false;
    UNROLLED_FOR(number, DIGITS) {
        Digit digit = digit_at(push.order.bit_range, number);
        // An edge at a digit's top bit lies between it and the next digit.
        uint digit_edges = bits_of(tile_edges, digit);
        if ((digit_edges & digit.mask >> 1u) != 0u) {
            UNROLLED_FOR(row, KEYS) {
                atomicAdd(histograms[number * RADIX + bits_of(visited[row], digit)], 1u);
            }
        } else {
            if (!repeats_the_last) {
                complements = count_differing(digit.shift);
            }
            add_two_values(number, digit, complements);
        }
        repeats_the_last = digit_edges == 0u;
    }
}

void count_short_tile(Tile tile) {
    [[dont_unroll]] for (uint number = 0u; number < DIGITS; ++number) {
        Digit digit = digit_at(push.order.bit_range, number);
        UNROLLED_FOR(row, KEYS) {
            // Adding 0 for a repeated key would have all the idle lanes queue for its word.
            if (is_visited(tile, row)) {
                atomicAdd(histograms[number * RADIX + bits_of(visited[row], digit)], 1u);
            }
        }
    }
}

void count_tile(Tile tile) {
    visit_tile(tile);
    Key tile_edges = Key(0u);
    UNROLLED_FOR(row, KEYS) {
        Key difference = visited[row] ^ first;
        differences |= difference;
        tile_edges |= edges_of(difference);
    }
    edges |= tile_edges;
    if (tile.len == TILE) {
        count_full_tile(tile_edges);
    } else {
        count_short_tile(tile);
    }
}

void gather_differences() {
    uvec2 words = as_two_words(edges_within(key_mask(push.order.bit_range), edges, differences));
    uint varied = 0u;
    UNROLLED_FOR(number, DIGITS) {
        varied |= uint(bits_of(differences, digit_at(push.order.bit_range, number)) != 0u) << number;
    }
    UNROLLED_FOR(word, KEY_WORDS) {
        atomicOr(found[word], words[word]);
    }
    atomicOr(found[2], varied);
}

// Needs a barrier after `gather_differences`.
void publish_differences() {
    UNROLLED_FOR(word, KEY_WORDS) {
        atomicOr(state.all_edges[word], found[word]);
    }
    atomicOr(state.varying_digits, found[2]);
    if (workgroup_index() == 0u) {
        state.first_key = as_two_words(first);
    }
}

// Turns each count into that of the keys with a smaller value of its digit. One scan serves all the
// digits: the counts of each add up to the `counted` keys, which the later ones then take off again.
void scan_histograms(uint counted) {
    // An odd number of words for each invocation avoids bank conflicts.
    const uint words = DIGITS * RADIX, each = (words + WORKGROUP - 1u) / WORKGROUP | 1u;
    uint first_word = vkp_thread * each;
    uint own_keys = 0u;
    for (uint word = first_word; word < min(first_word + each, words); ++word) {
        own_keys += histograms[word];
    }
    uint before = vkp_prefix_add(own_keys);
    for (uint word = first_word; word < min(first_word + each, words); ++word) {
        uint count = histograms[word];
        histograms[word] = before - word / RADIX * counted;
        before += count;
    }
}

// The sum of the workgroups' scans is the scan of their sum, so no dispatch has to scan that.
void add_to_offsets(uint segment) {
    uint first_offset = digit_offsets_of(segment, DIGITS, 0u);
    for (uint word = vkp_thread; word < DIGITS * RADIX; word += WORKGROUP) {
        atomicAdd(digit_offsets[first_offset + word], histograms[word]);
    }
}

// Of the sweep's tiles, which may be shorter than those that are counted here.
void clear_status(uint workgroups) {
    uint words = tile_count() * RADIX;
    uint stride = workgroups * WORKGROUP;
    for (uint word = workgroup_index() * WORKGROUP + vkp_thread; word < words; word += stride) {
        status[word] = 0u;
    }
}

void main() {
    uint len = state.len;
    uint tiles = SEGMENTED ? tile_count() : ceil_div(len, TILE);
    uint workgroups = gl_NumWorkGroups.x * gl_NumWorkGroups.y * gl_NumWorkGroups.z;
    if (!SEGMENTED) {
        first = compared(encode_key(STORED_KEY(leading_keys, push.leading_keys_at), push.order.encoding));
    }
    clear_status(workgroups);
    for (uint index = vkp_thread; index < DIGITS * RADIX; index += WORKGROUP) {
        histograms[index] = 0u;
    }
    if (vkp_thread < FOUND_WORDS) {
        found[vkp_thread] = 0u;
    }
    barrier();
    uint segment = 0u;
    uint counted = 0u;
    for (uint number = workgroup_index(); number < tiles; number += workgroups) {
        Tile tile = locate(number, TILE, len);
        segment = tile.segment;
        counted += tile.len;
        count_tile(tile);
    }
    if (!SEGMENTED) {
        gather_differences();
    }
    barrier();
    scan_histograms(counted);
    barrier();
    add_to_offsets(segment);
    if (!SEGMENTED && vkp_thread == 0u) {
        publish_differences();
    }
}
