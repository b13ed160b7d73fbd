// Writes a staged tile out as one contiguous run per digit. Follows tile.glsl.

// Added to a key's place in the tile, it gives the key's place in the target.
shared uint run_offsets[RADIX];

// `earlier` is the number of keys that go before the tile's run of an owned digit.
void set_run(uint which, uint earlier) {
    run_offsets[owned_digit(which)] = earlier - digit_starts[which];
}

// For a trip that only copies: all keys have digit 0, and go where they were. Ends with a barrier.
void set_only_run(Tile tile) {
    if (vkp_thread == 0u) {
        run_offsets[0] = tile.first;
    }
    barrier();
}

// Needs a barrier after `stage_by_digit` and `set_run`.
void store_runs(Tile tile, Digit digit, bool packs) {
    if (VALUE_WORDS == 1 && packs) {
        // The keys come back from `staging`, so that they need no registers during look-back.
        UNROLLED_FOR(row, KEYS) {
            pack(row, staged_key(places[row]), digit);
        }
    }
    uint targets[KEYS];
    UNROLLED_FOR(row, KEYS) {
        keys[row] = staged_key(element_of(row));
        targets[row] = run_offsets[digit_of(keys[row], digit)] + element_of(row);
        if (is_real(row) && stores_keys(packs) && HALF_KEYS) {
            store_half(targets[row], element_of(row), digit);
        } else if (is_real(row) && stores_keys(packs)) {
            store_key(targets[row], keys[row]);
        }
    }
    reorder_values();
    UNROLLED_FOR(row, KEYS) {
        if (is_real(row)) {
            store_value(targets[row], row);
        }
    }
}
