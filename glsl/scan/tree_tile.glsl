// The levels of the tree that lie within one tile.
#include "tree_shared.glsl"
#include "tree_source.glsl"

// For each leaf: its heads; whether earlier blocks still reach it; and, unless STEPWISE, the result
// over those that it has taken.
uint leaf_heads[ROWS];
bool reached[ROWS];
Result before_leaf[ROWS];
// If STEPWISE, the infinities that each element has met, where the hardware may lose them. Element
// i's two flags lie 2i bits below those of infinities.glsl. So a leaf tests each block only once.
uint leaf_infinities[ROWS];

// Whether no element from `first` to `last` of a leaf is a head.
bool runs_on(uint row, uint first, uint last) {
    return !RESTARTS || (leaf_heads[row] & ((2u << last) - (1u << first))) == 0u;
}

void scan_leaf(uint row) {
    UNROLLED_FOR(level, RUN / 2u) {
        UNROLLED_FOR(i, RUN) {
            uint middle = i >> level << level;
            if ((i >> level & 1u) != 0u && runs_on(row, middle, i)) {
                held[row * RUN + i] =
                    combine(held[row * RUN + max(middle, 1u) - 1u], held[row * RUN + i]);
            }
        }
    }
}

// Leaves each leaf scanned on its own, and gives the tile's node. Ends with a barrier.
Node grow_tile(uint tile, uint len) {
    load_tile(tile, len);
    UNROLLED_FOR(row, ROWS) {
        leaf_heads[row] = heads_from(first_of(tile, row), len);
    }
    UNROLLED_FOR(row, ROWS) {
        scan_leaf(row);
        set_node(leaf_of(row), Node(held[row * RUN + RUN - 1u], leaf_heads[row] != 0u));
    }
    build_tree(LEAVES);
    return node_at(LEAVES - 1u);
}

// Gives a leaf the block that ends where those which it has taken begin.
void take(uint row, Node earlier) {
    if (RESTARTS && !reached[row]) {
        return;
    }
    reached[row] = !earlier.has_head;
    if (!STEPWISE) {
        before_leaf[row] = combine(earlier.sum, before_leaf[row]);
        return;
    }
#ifndef VKP_CUSTOM
    UNROLLED_FOR(i, RUN) {
        held[row * RUN + i] = add_numbers(earlier.sum, held[row * RUN + i]);
    }
    if (!HARDWARE_KEEPS_INFINITIES) {
        uint met = infinities_in(earlier.sum);
        met |= met >> 2u;
        leaf_infinities[row] |= met | met >> 4u;
    }
#endif
}

void take_in_all(Node earlier) {
    UNROLLED_FOR(row, ROWS) {
        take(row, earlier);
    }
}

// Readies a scanned leaf to take blocks. Its total is no longer held after this.
void begin_taking(uint row) {
    reached[row] = true;
    before_leaf[row] = identity();
    Result previous = identity();
    UNROLLED_FOR(i, EXCLUSIVE ? RUN : 0u) {
        Result own = held[row * RUN + i];
        held[row * RUN + i] = runs_on(row, i, i) ? previous : identity();
        previous = own;
    }
#ifndef VKP_CUSTOM
    leaf_infinities[row] = 0u;
    UNROLLED_FOR(i, STEPWISE && !HARDWARE_KEEPS_INFINITIES ? RUN : 0u) {
        leaf_infinities[row] |= infinities_in(held[row * RUN + i]) >> 2u * i;
    }
#endif
}

// Follows grow_tile. The rows are the inner loop, so that the arrays stay in registers.
void take_earlier_leaves() {
    UNROLLED_FOR(row, ROWS) {
        begin_taking(row);
    }
    for (uint span = 1u; span < LEAVES; span *= 2u) {
        UNROLLED_FOR(row, ROWS) {
            if ((leaf_of(row) & span) != 0u) {
                take(row, node_at((leaf_of(row) & ~(span - 1u)) - 1u));
            }
        }
    }
}
