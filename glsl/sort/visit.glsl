// Reads a tile's keys in no particular order. The including kernel defines `visit_key`.

void visit_key(Key encoded);

void visit_tile(Tile tile) {
    uint at = push.source_keys_at + tile.first;
    if (tile.len == TILE) {
        // All loads first, so that they are in flight together.
        Key loaded[KEYS];
        UNROLLED_FOR(row, KEYS) {
            loaded[row] = source_keys[at + row * WORKGROUP + vkp_thread];
        }
        UNROLLED_FOR(row, KEYS) {
            visit_key(encode_key(loaded[row], push.encoding));
        }
    } else {
        Key loaded[KEYS];
        UNROLLED_FOR(row, KEYS) {
            loaded[row] = source_keys[at + min(row * WORKGROUP + vkp_thread, tile.len - 1u)];
        }
        UNROLLED_FOR(row, KEYS) {
            if (row * WORKGROUP + vkp_thread < tile.len) {
                visit_key(encode_key(loaded[row], push.encoding));
            }
        }
    }
}
