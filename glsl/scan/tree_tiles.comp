// The last step of a scan by a tree, and the only one for a single tile.
// Reads: source, marks; totals and heads (from tree_spine).
// Writes: target, which may be the source; total.
#version 450
#include "tree_common.glsl"
#include "tree_tile.glsl"
#include "tree_target.glsl"
#include "tree_blocks.glsl"

layout(binding = 2) readonly buffer Totals { Result totals[]; };
layout(binding = 3) readonly buffer Heads { uint heads[]; };

void fetch_blocks(uint tile) {
    for (uint bit = gl_LocalInvocationIndex; bit < TILE_NUMBER_BITS; bit += WORKGROUP) {
        if ((tile >> bit & 1u) != 0u) {
            uint at = last_of_block(tile, bit);
            Node node = Node(totals[at], false);
            if (RESTARTS) {
                node.has_head = heads[at] != 0u;
            }
            set_node(LEAVES + bit, node);
        }
    }
}

void main() {
    uint tile = workgroup_index();
    uint len = extent_len();
    if (tile >= tile_count(len)) {
        return;
    }
    fetch_initial();
    fetch_blocks(tile);
    Node own = grow_tile(tile, len);
    take_earlier_leaves();
    take_blocks(tile);
    store_tile(tile, len);
    if (stores_total(tile, len)) {
        store_total(after_blocks(tile, own).sum);
    }
}
