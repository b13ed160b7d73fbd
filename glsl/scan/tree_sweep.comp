// A scan by a tree in one pass: of rows, segments or halves by an exact operator, or a whole sum of
// floats.
// Reads: source, marks, status (cleared by prepare). Writes: target, total, status.
#version 450
#extension GL_KHR_memory_scope_semantics : require
#include "tree_common.glsl"
#include "../tile/lanes.glsl"
#include "tree_tile.glsl"
#include "tree_target.glsl"
#include "tree_blocks.glsl"

bool recounted_has_head;

// Of the two elements from `first` on. A leaf is one or two such pairs.
Node pair_at(uint first, uint heads) {
    Node left = Node(load_at(first), (heads & 1u) != 0u);
    return join(left, Node(load_at(first + 1u), (heads & 2u) != 0u));
}

// Grouped as `grow_tile` does. It leaves `held` alone, and takes the place of this tile's own tree.
Result tile_total(uint tile) {
    [[dont_unroll]] for (uint row = 0u; row < ROWS; ++row) {
        uint first = first_of(tile, row);
        uint heads = heads_from(first, ~0u);
        Node node = pair_at(first, heads);
        if (RUN == 4u) {
            node = join(node, pair_at(first + 2u, heads >> 2u));
        }
        set_node(leaf_of(row), node);
    }
    build_tree(LEAVES);
    Node root = node_at(LEAVES - 1u);
    recounted_has_head = root.has_head;
    return root.sum;
}

#define RESTARTS_IN(tile) recounted_has_head
#include "../tile/look_back.glsl"
#include "tree_look_back.glsl"

void main() {
    uint len = extent_len();
    uint tile = take_tile();
    if (tile >= tile_count(len)) {
        return;
    }
    fetch_initial();
    Node own = grow_tile(tile, len);
    take_earlier_leaves();
    Node up_to_end;
    if (STEPWISE) {
        exchange_blocks(tile, own.sum);
        take_blocks(tile);
        up_to_end = after_blocks(tile, own);
    } else {
        Node before = Node(look_back(tile, own.sum, own.has_head), false);
        take_in_all(before);
        up_to_end = join(before, own);
    }
    store_tile(tile, len);
    if (stores_total(tile, len)) {
        store_total(up_to_end.sum);
    }
}
