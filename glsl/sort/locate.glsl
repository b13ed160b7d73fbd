// Finds tiles: one after the other in the input, or by the table of the long segments' tiles.
// Follows the state.

layout(constant_id = 7) const bool SEGMENTED = false;

// The first four members of a Tile, in order.
layout(binding = 6) readonly buffer TileTable { uvec4 tile_table[]; };

uint tile_count() {
    return SEGMENTED ? state.long_tiles : state.tiles;
}

// The keys in each tile but the last of a segment.
uint usual_tile_len() {
    return SEGMENTED ? TILE : state.tile_len;
}

// `tile_len` and `len` are of a whole input.
Tile locate(uint number, uint tile_len, uint len) {
    if (SEGMENTED) {
        uvec4 entry = tile_table[number];
        return Tile(entry.x, entry.y, entry.z, entry.w, entry.x - entry.z * TILE);
    }
    return tile_at(number, tile_len, len);
}

// Where the offsets of one of a segment's `digits` start.
uint digit_offsets_of(uint segment, uint digits, uint digit_number) {
    return ((SEGMENTED ? segment * digits : 0u) + digit_number) * RADIX;
}
