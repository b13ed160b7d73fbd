// A scan of rows or segments ("parts") by an operator that rounds. Each part has the tree of
// tree_common.glsl to itself, over the index within the part. So it has the same bits wherever it
// stands, and the same as an input of its own.
//
// A part is cut into chunks of TILE elements from its head, of which the last may be shorter. A
// chunk belongs to the input's tile in which it starts. So a long part's chunks belong to
// neighbouring tiles, and of the chunks of one tile, only the first can continue a part.
// Include it after tree_common.glsl.
#include "part_range.glsl"

layout(constant_id = 6) const bool IN_ROWS = false;

layout(binding = 4) readonly buffer Parts { Part parts[]; };

// The part that holds the first element of `tile`, which is not 0.
Part part_at(uint tile, uint len) {
    uint first = tile * TILE;
    if (first >= len) {
        return Part(len, len);
    }
    if (IN_ROWS) {
        uvec2 row = row_around(push.extent, first, len);
        return Part(row.x, row.y);
    }
    return parts[tile - 1u];
}

struct Chunk {
    uint begin;
    // Its number within its part, and how many of that part's chunks have another after them.
    uint number, followed;
};

// The last chunk that starts in `tile`, if its part goes on past the tile. Otherwise none is
// followed.
Chunk last_chunk_of(uint tile, uint len) {
    uint next_tile = (tile + 1u) * TILE;
    Part part = part_at(tile + 1u, len);
    if (part.begin >= min(next_tile, part.end)) {
        return Chunk(next_tile, 0u, 0u);
    }
    uint number = (next_tile - 1u - part.begin) / TILE;
    return Chunk(part.begin + number * TILE, number, (part.end - 1u - part.begin) / TILE);
}
