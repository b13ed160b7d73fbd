// Writes a staged tile out as one contiguous run per digit. Follows tile.glsl.

// Added to a key's place in the tile, it gives the key's place in the target.
shared uint run_offsets[RADIX];

// `earlier` is the number of keys that go before the tile's run of an owned digit.
void set_run(uint which, uint earlier) {
    run_offsets[owned_digit(which)] = earlier - digit_starts[which];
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
        if (element_of(row) < tile.len && stores_keys(packs)) {
            store_key(targets[row], keys[row]);
        }
    }
    reorder_values();
    UNROLLED_FOR(row, KEYS) {
        if (element_of(row) < tile.len) {
            store_value(targets[row], row);
        }
    }
}
