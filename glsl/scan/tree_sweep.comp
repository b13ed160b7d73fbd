// A scan of rows, segments or halves in one pass, for operators whose result does not depend on the
// grouping.
// Reads: source, marks, status (cleared by prepare). Writes: target, total, status.
#version 450
#extension GL_KHR_memory_scope_semantics : require
#include "tree_common.glsl"
#include "../tile/lanes.glsl"
#include "tree_tile.glsl"
#include "tree_target.glsl"

bool recounted_has_head;

// It leaves `held` alone, and takes the place of this tile's own tree.
Result tile_total(uint tile) {
    [[dont_unroll]] for (uint row = 0u; row < ROWS; ++row) {
        uint first = first_of(tile, row);
        uint heads = heads_from(first, ~0u);
        Node node = Node(identity(), false);
        UNROLLED_FOR(i, RUN) {
            node = join(node, Node(load_at(first + i), (heads >> i & 1u) != 0u));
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

void main() {
    uint len = extent_len();
    uint tile = take_tile();
    if (tile >= tile_count(len)) {
        return;
    }
    Node own = grow_tile(tile, len);
    take_earlier_leaves();
    Result before = look_back(tile, own.sum, own.has_head);
    take_in_all(Node(before, false));
    store_tile(tile, len);
    if (stores_total(tile, len)) {
        store_total(combine(before, own.sum));
    }
}
