// A tile's tree in shared memory: its leaves, and after them a node for each bit of its number.

const uint TILE_NUMBER_BITS = 32u;
// A gap after each 32 nodes spreads those that are a power of two apart over the banks.
const uint NODES = LEAVES + TILE_NUMBER_BITS;
const uint SLOTS = NODES + NODES / 32u;

#ifdef VKP_CUSTOM
shared Result node_sums[SLOTS];
#else
shared uint node_sums[SLOTS * NUMBER_WORDS];
#endif
shared uint node_heads[RESTARTS ? SLOTS : 1u];

Node node_at(uint index) {
    uint slot = index + index / 32u;
#ifdef VKP_CUSTOM
    Result sum = node_sums[slot];
#else
    Result sum = Result(node_sums[slot], WIDE ? node_sums[(NUMBER_WORDS - 1u) * SLOTS + slot] : 0u);
#endif
    return Node(sum, RESTARTS && node_heads[RESTARTS ? slot : 0u] != 0u);
}

void set_node(uint index, Node node) {
    uint slot = index + index / 32u;
#ifdef VKP_CUSTOM
    node_sums[slot] = node.sum;
#else
    UNROLLED_FOR(word, NUMBER_WORDS) {
        node_sums[word * SLOTS + slot] = node.sum[word];
    }
#endif
    if (RESTARTS) {
        node_heads[slot] = uint(node.has_head);
    }
}

void tree_barrier() {
    barrier();
}

#include "tree_build.glsl"
