// Merges the sorted tiles of a short input, with an invocation for each key. A key's place is its
// place in its own tile, plus the number of keys that go before it in each other tile. Equal keys
// go before it in earlier tiles and not in later ones, so the sort is stable. No workgroup waits for
// another, but the work grows with the square of the number of tiles.
// Reads: source keys and values, and the device's count. Writes: target keys and values.
#version 450
#include "vkprim/workgroup.glsl"
#include "vkprim/grid.glsl"
#include "order.glsl"
#include "data.glsl"
#include "tile_len.glsl"
#include "../tile/extent.glsl"

// The tiles that an invocation searches at once, so that their loads overlap.
const uint SEARCHES = 6u;

// The source's keys again: what the searches read mostly stays in the caches.
layout(binding = 4) readonly buffer SearchedKeys { Key searched_keys[]; };
layout(push_constant) uniform Push {
    Order order;
    Move data;
    uint searched_keys_at;
    Extent extent;
    uint full_tile_len;
    uint half_tiles_up_to;
} push;


// Only 16-bit keys are not kept encoded between the two dispatches.
Key encoded(Key stored) {
    return HALF_KEYS ? encode_key(stored, push.order.encoding) : stored;
}

Key number_of(Key stored) {
    return compared(encoded(stored)) & key_mask(push.order.bit_range);
}

// The keys that go before `number`, which is of tile `own_tile`, in SEARCHES of the other tiles.
// These are counted without that one, from `first_other` on.
uint count_in_other_tiles(Key number, uint own_tile, uint first_other, uint tile_len, uint len) {
    // "Less than the number" is "at most the one before it", so all searches compare alike.
    Key number_before = key_minus(number, key_of_words(1u, KEY_WORDS == 1 ? 1u : 0u));
    uint firsts[SEARCHES];
    uint ends[SEARCHES];
    Key bounds[SEARCHES];
    UNROLLED_FOR(search, SEARCHES) {
        bool is_earlier = first_other + search < own_tile;
        firsts[search] = (first_other + search + uint(!is_earlier)) * tile_len;
        ends[search] = firsts[search];
        bounds[search] = is_earlier ? number : number_before;
    }
    // Each run of keys within its bound ends at one of `choices` places, from its entry of `ends`
    // on. Every search takes the same steps. Past the input's end it reads the last key again.
    for (uint choices = tile_len + 1u; choices > 1u; choices -= choices / 2u) {
        UNROLLED_FOR(search, SEARCHES) {
            uint middle = ends[search] + choices / 2u;
            uint at = push.searched_keys_at - 1u + min(middle, len);
            bool is_beyond = key_less(bounds[search], number_of(STORED_KEY(searched_keys, at)));
            ends[search] = is_beyond ? ends[search] : middle;
        }
    }
    uint count = 0u;
    UNROLLED_FOR(search, SEARCHES) {
        // No number comes before 0.
        bool has_bound = first_other + search < own_tile || number != Key(0u);
        count += has_bound ? min(ends[search], len) - min(firsts[search], len) : 0u;
    }
    return count;
}

void main() {
    uint len = extent_len();
    uint index = vkp_invocation_index();
    if (index >= len) {
        return;
    }
    Key key = STORED_KEY(source_keys, push.data.source_keys_at + index);
#if VALUE_WORDS > 0
    Value value = source_values[push.data.source_values_at + index];
#endif
    uint tile_len = tile_len_for(len, push.full_tile_len, push.half_tiles_up_to);
    uint own_tile = index / tile_len;
    uint other_tiles = (len - 1u) / tile_len;
    uint place = index - own_tile * tile_len;
    for (uint first_other = 0u; first_other < other_tiles; first_other += SEARCHES) {
        place += count_in_other_tiles(number_of(key), own_tile, first_other, tile_len, len);
    }
    if (VALUE_WORDS == 0 || !has_flag(DROP_KEYS)) {
        Key decoded = decode_key(encoded(key), push.order.encoding);
        STORE_KEY(target_keys, push.data.target_keys_at + place, decoded);
    }
#if VALUE_WORDS > 0
    target_values[push.data.target_values_at + place] = value;
#endif
}
