// Finds tiles: one after the other in the input, or by the table of the long segments' tiles.
// Follows the state.

layout(constant_id = 7) const bool SEGMENTED = false;

// The members of a Tile, in order.
layout(binding = 6) readonly buffer TileTable { uvec4 tile_table[]; };

uint tile_count() {
    return SEGMENTED ? state.long_tiles : ceil_div(state.len, TILE);
}

Tile locate(uint number, uint len) {
    if (SEGMENTED) {
        uvec4 entry = tile_table[number];
        return Tile(entry.x, entry.y, entry.z, entry.w);
    }
    return tile_at(number, len);
}

uint digit_offsets_of(uint segment, uint passes, uint pass) {
    return (segment * passes + pass) * RADIX;
}
