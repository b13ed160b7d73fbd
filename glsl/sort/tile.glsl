// Moves a tile between global memory and registers. Follows data.glsl and the push constants.

#include "rank.glsl"

Value values[KEYS];

bool is_bare(Tile tile) {
    bool whole_keys = !RANGED && !NUMPY_ORDER && (push.flags & PACKED) == 0u && push.bit_range == uvec2(0u, 32u);
    return KEY_WORDS == 1 && VALUE_WORDS == 0 && whole_keys && tile.len == TILE;
}

Key load_key(uint index) {
    return encode_key(STORED_KEY(source_keys, push.source_keys_at + index), push.encoding);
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
            keys[row] = STORED_KEY(source_keys, index_in(first, row, true));
        }
        UNROLLED_FOR(row, KEYS) {
            keys[row] = encode_key(keys[row], push.encoding);
        }
    } else {
        UNROLLED_FOR(row, KEYS) {
            keys[row] = STORED_KEY(source_keys, index_in(first, row, false));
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

// In place of `store_key`, for the staged key at `place`. Its neighbours go beside it if they have
// the same digit.
void store_half(uint index, uint place, Digit digit) {
    Key before = staged_key(max(place, 1u) - 1u);
    Key own = staged_key(place);
    Key next = staged_key(min(place + 1u, TILE - 1u));
    bool follows = place > 0u && digit_of(before, digit) == digit_of(own, digit);
    bool leads = place + 1u < real_keys && digit_of(next, digit) == digit_of(own, digit);
    STORE_KEY_OF_RUN(target_keys, push.target_keys_at + index, decode_key(own, push.encoding),
                     follows, leads, decode_key(next, push.encoding));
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

// Writes the real `keys` and `values` in the order that they have. Needs `staging` free.
void store_tile(uint first) {
    if (HALF_KEYS) {
        stage_in_order();
        barrier();
    }
    UNROLLED_FOR(row, KEYS) {
        if (is_real(row)) {
            if (stores_keys(false) && HALF_KEYS) {
                store_half(first + element_of(row), element_of(row), Digit(0u, 0u));
            } else if (stores_keys(false)) {
                store_key(first + element_of(row), keys[row]);
            }
            store_value(first + element_of(row), row);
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
