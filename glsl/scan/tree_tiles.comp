// The last step of a scan by a tree, and the only one for a single tile.
// Reads: source, marks; totals and heads (from tree_spine).
// Writes: target, which may be the source; total.
#version 450
#include "tree_common.glsl"
#include "tree_tile.glsl"
#include "tree_target.glsl"

layout(binding = 2) readonly buffer Totals { Result totals[]; };
layout(binding = 3) readonly buffer Heads { uint heads[]; };

// Each set bit of the tile's number stands for one block of earlier tiles.
void fetch_earlier_tiles(uint tile) {
    for (uint bit = gl_LocalInvocationIndex; bit < TILE_NUMBER_BITS; bit += WORKGROUP) {
        if ((tile >> bit & 1u) != 0u) {
            uint at = (tile >> bit << bit) - 1u;
            Node node = Node(totals[at], false);
            if (RESTARTS) {
                node.has_head = heads[at] != 0u;
            }
            set_node(LEAVES + bit, node);
        }
    }
}

Node after_earlier_tiles(uint tile, Node node) {
    for (uint bits = tile; bits != 0u; bits &= bits - 1u) {
        node = join(node_at(LEAVES + findLSB(bits)), node);
    }
    return node;
}

void take_earlier_tiles(uint tile) {
    if (!STEPWISE) {
        take_in_all(after_earlier_tiles(tile, Node(identity(), false)));
        return;
    }
    for (uint bits = tile; bits != 0u; bits &= bits - 1u) {
        take_in_all(node_at(LEAVES + findLSB(bits)));
    }
}

void main() {
    uint tile = workgroup_index();
    uint len = extent_len();
    if (tile >= tile_count(len)) {
        return;
    }
    fetch_earlier_tiles(tile);
    Node own = grow_tile(tile, len);
    take_earlier_leaves();
    take_earlier_tiles(tile);
    store_tile(tile, len);
    if (stores_total(tile, len)) {
        store_total(after_earlier_tiles(tile, own).sum);
    }
}
