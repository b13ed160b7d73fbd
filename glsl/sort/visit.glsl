// Reads what a tile's keys sort by, in no particular order.

// A short tile repeats its last key.
Key visited[KEYS];

bool is_visited(Tile tile, uint row) {
    return row * WORKGROUP + vkp_thread < tile.len;
}

// Loads have no branch each, so that all are in flight at once.
void visit_tile(Tile tile) {
    uint at = push.source_keys_at + tile.first;
    if (tile.len == TILE) {
        UNROLLED_FOR(row, KEYS) {
            visited[row] = STORED_KEY(source_keys, at + row * WORKGROUP + vkp_thread);
        }
    } else {
        UNROLLED_FOR(row, KEYS) {
            uint element = min(row * WORKGROUP + vkp_thread, tile.len - 1u);
            visited[row] = STORED_KEY(source_keys, at + element);
        }
    }
    UNROLLED_FOR(row, KEYS) {
        visited[row] = compared(encode_key(visited[row], push.encoding));
    }
}
