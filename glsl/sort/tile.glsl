// Moves a tile between global memory and registers. Follows data.glsl and the push constants.
//
// What holds for a whole chunk, such as a flag or that it is full, is asked once, outside the loop
// over its rows. A function with a parameter `is_full` is called with a constant for it.

#include "rank.glsl"

Value values[KEYS];
// Where each of `keys` and `values` goes in the target.
uint targets[KEYS];

// As `stage_by_digit` means it.
bool is_bare() {
    bool is_plain_order = !RANGED && !NUMPY_ORDER && push.order.bit_range == uvec2(0u, 32u);
    bool has_padding = real_keys % chunk_len != 0u;
    return KEY_WORDS == 1 && VALUE_WORDS == 0 && is_plain_order && !has_flag(PACKED) && !has_padding;
}

// This lane's first element and the tile's last, in a source where the tile starts at `first`.
uvec2 bounds_from(uint first) {
    return first + uvec2(first_element, real_keys - 1u);
}

// The index of a row's element there. Padding repeats the last, so that no load needs a branch, and
// all are in flight at once.
uint index_in(uvec2 bounds, uint row, bool is_full) {
    uint index = bounds.x + row * team_lanes;
    return is_full ? index : min(index, bounds.y);
}

void load_rows_of_keys(uint first, bool is_full) {
    uvec2 bounds = bounds_from(push.data.source_keys_at + first);
    UNROLLED_FOR(row, KEYS) {
        keys[row] = STORED_KEY(source_keys, index_in(bounds, row, is_full));
    }
}

void load_keys(Tile tile) {
    if (chunk_is_full) {
        load_rows_of_keys(tile.first, true);
    } else if (team_has_keys) {
        load_rows_of_keys(tile.first, false);
    }
    if (has_flag(ENCODE)) {
        UNROLLED_FOR(row, KEYS) {
            keys[row] = encode_key(keys[row], push.order.encoding);
        }
    }
    if (!chunk_is_full) {
        UNROLLED_FOR(row, KEYS) {
            keys[row] = is_real(row) ? keys[row] : LAST_KEY;
        }
    }
}

void load_rows_of_values(uint first, bool is_full) {
    uvec2 bounds = bounds_from(push.data.source_values_at + first);
    UNROLLED_FOR(row, KEYS) {
        values[row] = source_values[index_in(bounds, row, is_full)];
    }
}

void load_values(Tile tile) {
    if (VALUE_WORDS == 0) {
        return;
    }
    if (VALUE_WORDS == 1 && has_flag(MAKE_INDICES)) {
        uvec2 indices = bounds_from(tile.first - (has_flag(ABSOLUTE) ? 0u : tile.origin));
        UNROLLED_FOR(row, KEYS) {
            values[row] = Value(index_in(indices, row, true));
        }
    } else if (chunk_is_full) {
        load_rows_of_values(tile.first, true);
    } else if (team_has_keys) {
        load_rows_of_values(tile.first, false);
    }
}

// A pass that `packs` writes what is left of each key with its index, as a value.
bool stores_keys(bool packs) {
    return VALUE_WORDS == 0 || !((VALUE_WORDS == 1 && packs) || has_flag(DROP_KEYS));
}

// Stores the staged 16-bit key at `place`. Its neighbours go beside it if they have the same digit.
void store_half(uint index, uint place, Digit digit) {
    Key before = staged_key(max(place, 1u) - 1u);
    Key own = staged_key(place);
    Key next = staged_key(min(place + 1u, real_keys - 1u));
    bool follows = place > 0u && digit_of(before, digit) == digit_of(own, digit);
    bool leads = place + 1u < real_keys && digit_of(next, digit) == digit_of(own, digit);
    STORE_KEY_OF_RUN(target_keys, push.data.target_keys_at + index, decode_key(own, push.order.encoding),
                     follows, leads, decode_key(next, push.order.encoding));
}

void store_rows_of_keys(bool is_full) {
    UNROLLED_FOR(row, KEYS) {
        if (is_full || is_real(row)) {
            target_keys[push.data.target_keys_at + targets[row]] = keys[row];
        }
    }
}

// Writes `keys` to their `targets`. 16-bit keys must also be staged, in runs of one `digit`.
void store_keys(Digit digit) {
    if (HALF_KEYS) {
        UNROLLED_FOR(row, KEYS) {
            if (is_real(row)) {
                store_half(targets[row], element_of(row), digit);
            }
        }
        return;
    }
    if (has_flag(DECODE)) {
        UNROLLED_FOR(row, KEYS) {
            keys[row] = decode_key(keys[row], push.order.encoding);
        }
    }
    if (KEY_WORDS == 1 && VALUE_WORDS == 0 && has_flag(UNPACK)) {
        UNROLLED_FOR(row, KEYS) {
            keys[row] &= (1u << push.data.index_bits) - 1u;
        }
    }
    if (chunk_is_full) {
        store_rows_of_keys(true);
    } else {
        store_rows_of_keys(false);
    }
}

void store_rows_of_values(bool is_full) {
    UNROLLED_FOR(row, KEYS) {
        if (is_full || is_real(row)) {
            target_values[push.data.target_values_at + targets[row]] = values[row];
        }
    }
}

void store_values() {
    if (VALUE_WORDS == 0) {
        return;
    }
    if (chunk_is_full) {
        store_rows_of_values(true);
    } else if (team_has_keys) {
        store_rows_of_values(false);
    }
}

// Writes the real `keys` and `values` in the order that they have. Needs `staging` free.
void store_tile(uint first) {
    if (HALF_KEYS) {
        stage_in_order();
        barrier();
    }
    uvec2 bounds = bounds_from(first);
    UNROLLED_FOR(row, KEYS) {
        targets[row] = index_in(bounds, row, true);
    }
    if (team_has_keys && stores_keys(false)) {
        store_keys(Digit(0u, 0u));
    }
    store_values();
}

// Moves `values` to their `places`, a word at a time. Starts with a barrier, and ends reading
// `staging`.
void reorder_values() {
    UNROLLED_FOR(word, VALUE_WORDS) {
        barrier();
        if (team_has_keys) {
            UNROLLED_FOR(row, KEYS) {
                staging[places[row]] = uvec2(values[row])[word];
            }
        }
        barrier();
        if (team_has_keys) {
            UNROLLED_FOR(row, KEYS) {
                uvec2 value = uvec2(values[row]);
                value[word] = staging[element_of(row)];
                values[row] = Value(value);
            }
        }
    }
}
