// Look-back that keeps the tree's grouping, for sums of floats. The usual kind adds up whichever
// results happen to be ready. Here a tile publishes just one node, that of the longest aligned block
// which ends with it, and reads just those of the blocks that its number's bits name.
//
// Needs `Result tile_total(uint tile)`, as tile/look_back.glsl does.
#include "../tile/status.glsl"

const uint NO_TILE = ~0u;
shared uint block_states[TILE_NUMBER_BITS];

// The blocks that a tile's own node covers besides the tile: those of its number's lowest ones.
uint covered_by(uint tile) {
    return tile & ~(tile + 1u);
}

// Fetches the blocks for these bits of a tile's number. Gives the last tile of one that is missing.
uint try_to_fetch(uint tile, uint bits, inout uint spins) {
    // The last fetch has been read, and what this workgroup has published since can be.
    groupMemoryBarrier();
    barrier();
    for (uint bit = gl_LocalInvocationIndex; bit < TILE_NUMBER_BITS; bit += WORKGROUP) {
        if ((bits >> bit & 1u) != 0u) {
            Result sum;
            block_states[bit] = wait_for(last_of_block(tile, bit), sum, spins);
            set_node(LEAVES + bit, Node(sum, false));
        }
    }
    barrier();
    uint missing = NO_TILE;
    for (; bits != 0u; bits &= bits - 1u) {
        uint bit = findLSB(bits);
        missing = block_states[bit] == MISSING ? last_of_block(tile, bit) : missing;
    }
    return missing;
}

// Publishes the node of `tile`, whose own total is `own`, and fetches all the blocks before it.
//
// A node that does not come in time is worked out here and published for all, and so first is any
// that it lacks in turn. Two workgroups may then publish the same node, and they write the same
// bits: `finish` gives NaN and zero one form, which changes no result.
void exchange_blocks(uint tile, Result own) {
    uint spins = 0u, wanted = tile;
    bool published = false, done = false;
    while (!done) {
        bool is_last_step = wanted == tile && published;
        uint missing = try_to_fetch(wanted, is_last_step ? tile : covered_by(wanted), spins);
        if (missing != NO_TILE) {
            wanted = missing;
        } else if (is_last_step) {
            done = true;
        } else if (wanted == tile) {
            publish(tile, TOTAL, finish(after_blocks(covered_by(tile), Node(own, false)).sum));
            published = true;
        } else {
            Node node = after_blocks(covered_by(wanted), Node(tile_total(wanted), false));
            store_entry(wanted, TOTAL, finish(node.sum));
            wanted = tile;
        }
    }
}
