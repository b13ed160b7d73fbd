// Moves a tile between global memory and registers. Follows data.glsl and the push constants.

#include "rank.glsl"

Value values[KEYS];

bool is_bare(Tile tile) {
    bool whole_keys = !RANGED && (push.flags & PACKED) == 0u && push.bit_range == uvec2(0u, 32u);
    return KEY_WORDS == 1 && VALUE_WORDS == 0 && whole_keys && tile.len == TILE;
}

Key load_key(uint index) {
    return encode_key(source_keys[push.source_keys_at + index], push.encoding);
}

// The index of a row's element in a source where the tile starts at `first`. Padding repeats the
// last.
uint index_in(uint first, uint row, bool is_full) {
    uint index = first + element_of(0u) + row * vkp_lanes;
    return is_full ? index : min(index, first + real_keys - 1u);
}

// Loads have no branch each, and come before any use, so that all are in flight at once.
void load_keys(Tile tile) {
    real_keys = tile.len;
    uint first = push.source_keys_at + tile.first;
    if (tile.len == TILE) {
        UNROLLED_FOR(row, KEYS) {
            keys[row] = source_keys[index_in(first, row, true)];
        }
        UNROLLED_FOR(row, KEYS) {
            keys[row] = encode_key(keys[row], push.encoding);
        }
    } else {
        UNROLLED_FOR(row, KEYS) {
            keys[row] = source_keys[index_in(first, row, false)];
        }
        UNROLLED_FOR(row, KEYS) {
            Key key = encode_key(keys[row], push.encoding);
            keys[row] = is_real(row) ? key : LAST_KEY;
        }
    }
}

bool stores_keys(bool packs) {
    return VALUE_WORDS == 0 || !((VALUE_WORDS == 1 && packs) || (push.flags & DROP_KEYS) != 0u);
}

void store_key(uint index, Key encoded) {
    Key key = decode_key(encoded, push.encoding);
    if (KEY_WORDS == 1 && VALUE_WORDS == 0) {
        key &= (push.flags & UNPACK) != 0u ? (1u << push.index_bits) - 1u : ~0u;
    }
    target_keys[push.target_keys_at + index] = key;
}

void load_values(Tile tile) {
    real_keys = tile.len;
#if VALUE_WORDS > 0
    uint first = push.source_values_at + tile.first;
    if (VALUE_WORDS == 1 && (push.flags & MAKE_INDICES) != 0u) {
        uint first_index = (push.flags & ABSOLUTE) != 0u ? tile.first : tile.index * TILE;
        UNROLLED_FOR(row, KEYS) {
            values[row] = Value(index_in(first_index, row, true));
        }
    } else if (tile.len == TILE) {
        UNROLLED_FOR(row, KEYS) {
            values[row] = source_values[index_in(first, row, true)];
        }
    } else {
        UNROLLED_FOR(row, KEYS) {
            values[row] = source_values[index_in(first, row, false)];
        }
    }
#endif
}

void store_value(uint index, uint row) {
#if VALUE_WORDS > 0
    target_values[push.target_values_at + index] = values[row];
#endif
}

// Adds the bits of a key that come after `digit` to its index.
void pack(uint row, Key encoded, Digit digit) {
    uint shift = min(digit.shift + DIGIT_BITS, 32u * KEY_WORDS - 1u);
    values[row] |= key_bits_from(compared(encoded), shift) << push.index_bits;
}

// Writes `keys` and `values` in the order that they have.
void store_tile(Tile tile) {
    UNROLLED_FOR(row, KEYS) {
        if (is_real(row)) {
            if (stores_keys(false)) {
                store_key(tile.first + element_of(row), keys[row]);
            }
            store_value(tile.first + element_of(row), row);
        }
    }
}

// Moves `values` to their `places`, a word at a time. Starts with a barrier, and ends reading
// `staging`.
void reorder_values() {
#if VALUE_WORDS > 0
    UNROLLED_FOR(word, VALUE_WORDS) {
        barrier();
        UNROLLED_FOR(row, KEYS) {
            staging[places[row]] = uvec2(values[row])[word];
        }
        barrier();
        UNROLLED_FOR(row, KEYS) {
            uvec2 value = uvec2(values[row]);
            value[word] = staging[element_of(row)];
            values[row] = Value(value);
        }
    }
#endif
}
