// The second step of a scan of parts: the levels between chunks. A workgroup for each tile, which
// has work only if a part of several chunks begins there.
// Reads: parts. Reads and writes: totals.
#version 450
#include "tree_common.glsl"
#include "parts.glsl"

layout(binding = 2) coherent buffer Totals { Result totals[]; };

Node node_at(uint chunk) {
    return Node(totals[workgroup_index() + chunk], false);
}

void set_node(uint chunk, Node node) {
    totals[workgroup_index() + chunk] = node.sum;
}

void tree_barrier() {
    groupMemoryBarrier();
    barrier();
}

#include "tree_build.glsl"

void main() {
    Chunk chunk = last_chunk_of(workgroup_index(), extent_len());
    if (chunk.number == 0u && chunk.followed > 1u) {
        build_tree(chunk.followed);
    }
}
