// The first step of a scan by a tree: the node of each tile but the last.
// Reads: source, marks. Writes: totals, heads.
#version 450
#include "tree_common.glsl"
#include "tree_tile.glsl"

layout(binding = 2) writeonly buffer Totals { Result totals[]; };
layout(binding = 3) writeonly buffer Heads { uint heads[]; };

void main() {
    uint tile = workgroup_index();
    uint len = extent_len();
    if (tile + 1u >= ceil_div(len, TILE)) {
        return;
    }
    Node node = grow_tile(tile, len);
    if (gl_LocalInvocationIndex == 0u) {
        totals[tile] = node.sum;
        if (RESTARTS) {
            heads[tile] = uint(node.has_head);
        }
    }
}
