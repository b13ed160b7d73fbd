// Reads what a tile's keys sort by, in no particular order. Follows the push constant `encodes`,
// which is 0 where the source's keys are encoded already.

// A short tile repeats its last key.
Key visited[KEYS];

bool is_visited(Tile tile, uint row) {
    return row * WORKGROUP + vkp_thread < tile.len;
}

// Loads have no branch each, so that all are in flight at once.
void visit_tile(Tile tile) {
    uint first = push.source_keys_at + tile.first;
    if (tile.len == TILE) {
        uint own_first = first + vkp_thread;
        UNROLLED_FOR(row, KEYS) {
            visited[row] = STORED_KEY(source_keys, own_first + row * WORKGROUP);
        }
    } else {
        UNROLLED_FOR(row, KEYS) {
            uint element = min(row * WORKGROUP + vkp_thread, tile.len - 1u);
            visited[row] = STORED_KEY(source_keys, first + element);
        }
    }
    if (push.encodes != 0u) {
        UNROLLED_FOR(row, KEYS) {
            visited[row] = encode_key(visited[row], push.order.encoding);
        }
    }
    UNROLLED_FOR(row, KEYS) {
        visited[row] = compared(visited[row]);
    }
}
