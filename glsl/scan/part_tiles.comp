// The last step of a scan of parts, and the only one where none is longer than a tile. A workgroup
// scans the chunks that start in its tile.
// Reads: source, marks, parts; totals (from part_spine). Writes: target, which may be the source.
#version 450
#include "tree_common.glsl"
#include "tree_tile.glsl"
#include "tree_target.glsl"
#include "parts.glsl"
#include "part_leaves.glsl"

layout(binding = 2) readonly buffer Totals { Result totals[]; };

// For the first leaf of each block: its elements, and its number within its chunk; whether that is
// the window's first chunk; and whether the block's node is this leaf's.
Part leaf_elements[ROWS];
uint leaf_numbers[ROWS];
bool in_first_chunk[ROWS];
bool owns_node[ROWS];

// The first element of the first chunk that starts in `tile` or after it, and that chunk's number.
uint first_chunk_from(uint tile, uint len, out uint number) {
    number = 0u;
    if (tile == 0u) {
        return IN_ROWS ? 0u : min(covered.begin, len);
    }
    Part part = part_at(tile, len);
    if (part.begin >= tile * TILE) {
        return part.begin;
    }
    uint chunks = ceil_div(tile * TILE - part.begin, TILE), begin = part.begin + chunks * TILE;
    number = begin < part.end ? chunks : 0u;
    return min(begin, part.end);
}

// Each set bit of a chunk's number stands for one block of the earlier chunks of its part.
void fetch_earlier_chunks(uint tile, uint number) {
    for (uint bit = gl_LocalInvocationIndex; bit < TILE_NUMBER_BITS; bit += WORKGROUP) {
        if ((number >> bit & 1u) != 0u) {
            set_node(LEAVES + bit, Node(totals[tile - number + (number >> bit << bit) - 1u], false));
        }
    }
}

// A block's leaves after its first all begin a part, so they take nothing and are stored at once.
// They pass through the registers of row 0. The last one's total stays, as the block's node.
void scan_later_leaves(Part window) {
    [[dont_unroll]] for (uint row = 0u; row < ROWS; ++row) {
        Block block = block_at(window, leaf_of(row));
        for (uint later = block.leaves & block.leaves - 1u; later != 0u; later &= later - 1u) {
            Part leaf = leaf_at(block, findLSB(later));
            load_leaf_elements(0u, leaf.begin, leaf.end);
            scan_leaf(0u);
            set_node(leaf_of(row), Node(held[RUN - 1u], false));
            begin_taking(0u);
            store_leaf(0u, leaf.begin, leaf.end);
        }
    }
}

void scan_first_leaves(Part window) {
    UNROLLED_FOR(row, ROWS) {
        Block block = block_at(window, leaf_of(row));
        bool has_leaf = block.leaves != 0u;
        uint place = has_leaf ? findLSB(block.leaves) : 0u;
        bool continues = has_leaf && (block.heads >> place & 1u) == 0u;
        leaf_elements[row] = has_leaf ? leaf_at(block, place) : Part(0u, 0u);
        leaf_numbers[row] = continues ? (block.in_chunk + place) / RUN : 0u;
        in_first_chunk[row] = continues && block.in_chunk == leaf_of(row) * RUN;
        owns_node[row] = bitCount(block.leaves) == 1;
        load_leaf(row, leaf_elements[row].begin, leaf_elements[row].end);
    }
    UNROLLED_FOR(row, ROWS) {
        scan_leaf(row);
        if (owns_node[row]) {
            set_node(leaf_of(row), Node(held[row * RUN + RUN - 1u], false));
        }
        begin_taking(row);
    }
}

// At each level, the leaves of a right half take the node of the left half's last leaf, and the
// right half's last leaf makes its own node that of both. It ends with a barrier.
void take_earlier_leaves_of_chunks(uint longest_chunk) {
    barrier();
    for (uint span = 1u; span * RUN < longest_chunk; span *= 2u) {
        UNROLLED_FOR(row, ROWS) {
            if ((leaf_numbers[row] & span) != 0u) {
                uint in_half = leaf_numbers[row] & span - 1u;
                Node left = node_at(leaf_of(row) - in_half - 1u);
                take(row, left);
                if (in_half == span - 1u && owns_node[row]) {
                    set_node(leaf_of(row), join(left, node_at(leaf_of(row))));
                }
            }
        }
        barrier();
    }
}

void take_earlier_chunks(uint number) {
    for (uint bits = number; bits != 0u; bits &= bits - 1u) {
        Node earlier = node_at(LEAVES + findLSB(bits));
        UNROLLED_FOR(row, ROWS) {
            if (in_first_chunk[row]) {
                take(row, earlier);
            }
        }
    }
}

// `number` is that of its first chunk.
void scan_window(Part window, uint number) {
    stage_marks(window);
    scan_later_leaves(window);
    scan_first_leaves(window);
    uint len = window.end - window.begin;
    take_earlier_leaves_of_chunks(IN_ROWS ? min(len, push.extent.row_len) : len);
    take_earlier_chunks(number);
    UNROLLED_FOR(row, ROWS) {
        store_leaf(row, leaf_elements[row].begin, leaf_elements[row].end);
    }
}

void main() {
    uint tile = workgroup_index(), len = extent_len();
    if (tile >= ceil_div(len, TILE)) {
        return;
    }
    uint number, next_number;
    uint begin = first_chunk_from(tile, len, number);
    uint end = first_chunk_from(tile + 1u, len, next_number);
    fetch_initial();
    fetch_earlier_chunks(tile, number);
    // Where the last chunk reaches too far past the tile, it has a window of its own.
    uint window_end = end - begin > TILE ? last_chunk_of(tile, len).begin : end;
    while (begin < end) {
        scan_window(Part(begin, window_end), number);
        begin = window_end;
        window_end = end;
        number = 0u;
    }
}
