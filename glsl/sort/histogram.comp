// Counts the digits of all passes in one read, for one sweep, and finds how the keys of a whole
// input differ. A workgroup takes several tiles, or just one where they may belong to different
// segments.
// Reads: keys, and the leading one apart. Adds to: digit offsets, differences. Clears: status.
#version 450
#include "digit.glsl"
#include "state.glsl"

layout(constant_id = 2) const uint PASSES = 4;

layout(binding = 0) readonly buffer SourceKeys { Key source_keys[]; };
layout(binding = 1) buffer SortState { STATE_MEMBERS };
layout(binding = 2) writeonly buffer Status { uint status[]; };
layout(binding = 3) readonly buffer Leading { Key leading_keys[]; };
layout(push_constant) uniform Push { ORDER_MEMBERS uint source_keys_at, leading_keys_at; } push;

#include "locate.glsl"
#include "visit.glsl"
#include "differences.glsl"

shared uint histograms[PASSES * RADIX];
// The workgroup's two words of edges, then its varying digits.
const uint FOUND_WORDS = 3u;
shared uint found[FOUND_WORDS];

Key first = Key(0u);
// Of all the keys that this invocation has seen.
Key differences = Key(0u);
Key edges = Key(0u);

// Each key has either the first key's digit or its complement. Counted one by one, they would all
// queue for the same two words.
void count_two_digits(uint pass, Digit digit) {
    uint complements = 0u;
    UNROLLED_FOR(row, KEYS) {
        complements += key_bits_from(visited[row] ^ first, digit.shift) & 1u;
    }
    uint usual = bits_of(first, digit);
    atomicAdd(histograms[pass * RADIX + usual], KEYS - complements);
    atomicAdd(histograms[pass * RADIX + (usual ^ digit.mask)], complements);
}

void count_tile(Tile tile) {
    visit_tile(tile);
    Key tile_edges = Key(0u);
    UNROLLED_FOR(row, KEYS) {
        differences |= visited[row] ^ first;
        tile_edges |= edges_of(visited[row] ^ first);
    }
    edges |= tile_edges;
    UNROLLED_FOR(pass, PASSES) {
        Digit digit = digit_of_pass(push.bit_range, pass);
        if (!SEGMENTED && tile.len == TILE && (bits_of(tile_edges, digit) & digit.mask >> 1u) == 0u) {
            count_two_digits(pass, digit);
        } else {
            UNROLLED_FOR(row, KEYS) {
                if (is_visited(tile, row)) {
                    atomicAdd(histograms[pass * RADIX + bits_of(visited[row], digit)], 1u);
                }
            }
        }
    }
}

void gather_differences() {
    uvec2 words = as_two_words(edges_within(key_mask(push.bit_range), edges, differences));
    uint varied = 0u;
    UNROLLED_FOR(pass, PASSES) {
        varied |= uint(bits_of(differences, digit_of_pass(push.bit_range, pass)) != 0u) << pass;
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

// The sum of the workgroups' scans is the scan of their sum, so no dispatch has to scan that.
void add_scan_to_offsets(uint segment, uint pass) {
    uint first_offset = digit_offsets_of(segment, PASSES, pass);
    uint owned_keys = 0u;
    UNROLLED_FOR(which, OWNED) {
        owned_keys += owned_digit(which) < RADIX ? histograms[pass * RADIX + owned_digit(which)] : 0u;
    }
    uint smaller = vkp_prefix_add(owned_keys);
    UNROLLED_FOR(which, OWNED) {
        if (owned_digit(which) < RADIX) {
            atomicAdd(digit_offsets[first_offset + owned_digit(which)], smaller);
            smaller += histograms[pass * RADIX + owned_digit(which)];
        }
    }
}

void main() {
    uint len = state.len;
    uint tiles = tile_count();
    uint workgroups = gl_NumWorkGroups.x * gl_NumWorkGroups.y * gl_NumWorkGroups.z;
    if (!SEGMENTED) {
        first = compared(encode_key(STORED_KEY(leading_keys, push.leading_keys_at), push.encoding));
    }
    for (uint index = vkp_thread; index < PASSES * RADIX; index += WORKGROUP) {
        histograms[index] = 0u;
    }
    if (vkp_thread < FOUND_WORDS) {
        found[vkp_thread] = 0u;
    }
    barrier();
    uint segment = 0u;
    for (uint number = workgroup_index(); number < tiles; number += workgroups) {
        Tile tile = locate(number, len);
        segment = tile.segment;
        count_tile(tile);
        for (uint digit = vkp_thread; digit < RADIX; digit += WORKGROUP) {
            status[number * RADIX + digit] = 0u;
        }
    }
    if (!SEGMENTED) {
        gather_differences();
    }
    for (uint pass = 0u; pass < PASSES; ++pass) {
        barrier();
        add_scan_to_offsets(segment, pass);
    }
    if (!SEGMENTED && vkp_thread == 0u) {
        publish_differences();
    }
}
