// The second step of a scan by a tree: the levels between tiles. One workgroup.
// Reads and writes: totals, heads.
#version 450
#include "tree_common.glsl"

// The workgroup here need not be that of the tiles.
layout(constant_id = 5) const uint TILE_LEN = 4096;

layout(binding = 2) coherent buffer Totals { Result totals[]; };
layout(binding = 3) coherent buffer Heads { uint heads[]; };

Node node_at(uint index) {
    Node node = Node(totals[index], false);
    if (RESTARTS) {
        node.has_head = heads[index] != 0u;
    }
    return node;
}

void set_node(uint index, Node node) {
    totals[index] = node.sum;
    if (RESTARTS) {
        heads[index] = uint(node.has_head);
    }
}

void tree_barrier() {
    groupMemoryBarrier();
    barrier();
}

#include "tree_build.glsl"

void main() {
    build_tree(max(ceil_div(extent_len(), TILE_LEN), 1u) - 1u);
}
