// Moves a tile between global memory and registers. Follows data.glsl and the push constants.

#include "rank.glsl"

Value values[KEYS];

bool is_bare(Tile tile) {
    return KEY_WORDS == 1 && VALUE_WORDS == 0 && push.bit_range == uvec2(0u, 32u) && tile.len == TILE;
}

Key load_key(uint index) {
    return encode_key(source_keys[push.source_keys_at + index], push.encoding);
}

// Loads have no branch each, so that all are in flight at once.
void load_keys(Tile tile) {
    if (tile.len == TILE) {
        UNROLLED_FOR(row, KEYS) {
            keys[row] = load_key(tile.first + element_of(row));
        }
    } else {
        UNROLLED_FOR(row, KEYS) {
            Key key = load_key(tile.first + min(element_of(row), tile.len - 1u));
            keys[row] = element_of(row) < tile.len ? key : LAST_KEY;
        }
    }
}

void store_key(uint index, Key key) {
    if (VALUE_WORDS != 1 || (push.flags & DROP_KEYS) == 0u) {
        target_keys[push.target_keys_at + index] = decode_key(key, push.encoding);
    }
}

void load_values(Tile tile) {
#if VALUE_WORDS > 0
    uint first = push.source_values_at + tile.first;
    if (VALUE_WORDS == 1 && (push.flags & MAKE_INDICES) != 0u) {
        uint first_index = (push.flags & ABSOLUTE) != 0u ? tile.first : tile.index * TILE;
        UNROLLED_FOR(row, KEYS) {
            values[row] = Value(first_index + element_of(row));
        }
    } else if (tile.len == TILE) {
        UNROLLED_FOR(row, KEYS) {
            values[row] = source_values[first + element_of(row)];
        }
    } else {
        UNROLLED_FOR(row, KEYS) {
            values[row] = source_values[first + min(element_of(row), tile.len - 1u)];
        }
    }
#endif
}

void store_value(uint index, uint row) {
#if VALUE_WORDS > 0
    target_values[push.target_values_at + index] = values[row];
#endif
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
