// The levels of the tree that lie between tiles. Each set bit of a tile's number stands for one block
// of earlier tiles, and the includer fetches that block's node to `LEAVES + bit` in shared memory.

// The tile whose node is that of the block for this bit: the block's last.
uint last_of_block(uint tile, uint bit) {
    return (tile >> bit << bit) - 1u;
}

Node after_blocks(uint bits, Node node) {
    for (; bits != 0u; bits &= bits - 1u) {
        node = join(node_at(LEAVES + findLSB(bits)), node);
    }
    return node;
}

void take_blocks(uint bits) {
    if (!STEPWISE) {
        take_in_all(after_blocks(bits, Node(identity(), false)));
        return;
    }
    for (; bits != 0u; bits &= bits - 1u) {
        take_in_all(node_at(LEAVES + findLSB(bits)));
    }
}
