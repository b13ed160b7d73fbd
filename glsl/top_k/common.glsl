// What the kernels that hold a tile of keys start with. They all find a k-th key by radix select:
// each pass counts one more digit of the keys that match it so far, from the top digit down.
// Encoded, the best keys are the least.
#include "vkprim/workgroup.glsl"
#include "vkprim/subgroup.glsl"
#include "../tile/keys.glsl"
#include "../tile/extent.glsl"
#include "rows.glsl"

// The keys of an invocation. Rows start at any key, so they are loaded one at a time.
layout(constant_id = 1) const uint ITEMS = 16;
const uint RUN = 1u;
#include "../tile/stretch.glsl"
#include "../tile/ranks.glsl"

layout(constant_id = 2) const uint DIGIT_BITS = 11;

struct Select {
    uint k;
    // How many dispatches of the same kind came before this one.
    uint step;
    uint source_keys_at, target_keys_at;
};

layout(push_constant) uniform Push {
    Order order;
    Extent extent;
    Select select;
} push;

layout(binding = 0) readonly buffer SourceKeys { Key source_keys[]; };

uint tile_count(uint len) {
    return tiles_of(len, push.extent.row_len, TILE);
}

uint tiles_per_row() {
    return ceil_div(push.extent.row_len, TILE);
}

uint pass_count() {
    return ceil_div(push.order.bit_range.y - push.order.bit_range.x, DIGIT_BITS);
}

// The lowest bit that this many passes have covered.
uint known_from(uint passes) {
    uvec2 bits = push.order.bit_range;
    return bits.y - min(passes * DIGIT_BITS, bits.y - bits.x);
}

struct Digit {
    uint shift, mask;
};

Digit digit_of_pass(uint pass) {
    uint low = known_from(pass + 1u);
    return Digit(low, (1u << (known_from(pass) - low)) - 1u);
}

uint bits_of(Key ordinal, Digit digit) {
    return key_bits_from(ordinal, digit.shift) & digit.mask;
}

// The keys of a tile that can still be among the k.
struct Candidates {
    uint tile;
    // The row of the input, so called to tell it from a row of the tile.
    uint line;
    // The tile's first index in that.
    uint first;
    uint len;
    // Whether they are few, and have been moved; see slots.glsl.
    bool in_slot;
};

uint len_of_line(uint line, uint len) {
    return min(push.extent.row_len, len - line * push.extent.row_len);
}

Candidates all_keys_of(uint tile, uint len) {
    uint line = tile / tiles_per_row(), first = tile % tiles_per_row() * TILE;
    return Candidates(tile, line, first, min(len_of_line(line, len) - first, TILE), false);
}

// Among the keys of all rows.
uint place_of(Candidates of, uint element) {
    return of.line * push.extent.row_len + of.first + element;
}

Key stored_key(Candidates of, uint element) {
    uint at = push.select.source_keys_at + place_of(of, element);
    return STORED_KEY(source_keys, at);
}

// The includer defines these: a candidate as the caller stores it, and its index in its row.
Key key_at(Candidates of, uint element);
uint index_at(Candidates of, uint element);

Key keys[ITEMS];

// Gives the marks of the items that have a key.
uint load_keys(Candidates of) {
    // A whole tile's loads have no branch each, so that all are in flight at once.
    if (of.len == TILE) {
        uint first = push.select.source_keys_at + place_of(of, first_element);
        UNROLLED_FOR(item, ITEMS) {
            uint at = first + distance_to(item);
            keys[item] = STORED_KEY(source_keys, at);
        }
        return items_below(TILE);
    }
    UNROLLED_FOR(item, ITEMS) {
        keys[item] = Key(0u);
    }
    if (first_element >= of.len) {
        return 0u;
    }
    UNROLLED_FOR(item, ITEMS) {
        if (element_of(item) < of.len) {
            keys[item] = key_at(of, element_of(item));
        }
    }
    return items_below(of.len);
}

Key ordinal_at(uint item) {
    return ordinal_of(keys[item], push.order.encoding);
}
