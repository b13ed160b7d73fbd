// The first step of a scan of parts: the total of each chunk that has another after it.
// Reads: source, parts (from part_search). Writes: totals, at the tile in which the chunk starts.
#version 450
#include "tree_common.glsl"
#include "tree_tile.glsl"
#include "parts.glsl"

layout(binding = 2) writeonly buffer Totals { Result totals[]; };

void main() {
    uint tile = workgroup_index();
    Chunk chunk = last_chunk_of(tile, extent_len());
    if (chunk.number >= chunk.followed) {
        return;
    }
    UNROLLED_FOR(row, ROWS) {
        load_leaf(row, chunk.begin + leaf_of(row) * RUN, ~0u);
    }
    UNROLLED_FOR(row, ROWS) {
        scan_leaf(row);
        set_node(leaf_of(row), Node(held[row * RUN + RUN - 1u], false));
    }
    build_tree(LEAVES);
    if (gl_LocalInvocationIndex == 0u) {
        totals[tile] = node_at(LEAVES - 1u).sum;
    }
}
