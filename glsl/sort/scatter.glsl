// Writes a staged tile out as one contiguous run per digit. Follows tile.glsl.

// Added to a key's place in the tile, it gives the key's place in the target.
shared uint run_offsets[RADIX];

// `earlier` is the number of keys that go before the tile's run of an owned digit.
void set_run(uint which, uint earlier) {
    run_offsets[owned_digit(which)] = earlier - digit_starts[which];
}

// For a pass that only copies: all keys have digit 0, and go where they were. Ends with a barrier.
void set_only_run(Tile tile) {
    if (vkp_thread == 0u) {
        run_offsets[0] = tile.first;
    }
    barrier();
}

// Adds to each index the bits of its key that come after `digit`. The keys come back from
// `staging`, so that they need no registers during look-back.
void pack_keys_with_indices(Digit digit) {
    uint shift = min(digit.shift + DIGIT_BITS, 32u * KEY_WORDS - 1u);
    UNROLLED_FOR(row, KEYS) {
        values[row] |= key_bits_from(compared(staged_key(places[row])), shift) << push.data.index_bits;
    }
}

// Needs a barrier after `stage_by_digit` and `set_run`.
void store_runs(Digit digit, bool packs) {
    if (team_has_keys) {
        if (VALUE_WORDS == 1 && packs) {
            pack_keys_with_indices(digit);
        }
        UNROLLED_FOR(row, KEYS) {
            keys[row] = staged_key(element_of(row));
            targets[row] = run_offsets[digit_of(keys[row], digit)] + element_of(row);
        }
        if (stores_keys(packs)) {
            store_keys(digit);
        }
    }
    reorder_values();
    store_values();
}
