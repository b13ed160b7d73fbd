// One tile of a scan with a built-in operator, held in registers.
#include "row_prefix.glsl"

layout(binding = 1) writeonly buffer Target { uint target[]; };
layout(binding = 1) writeonly buffer TargetQuads { uvec4 target_quads[]; };

// The input, until store_tile turns it into the results.
uvec4 quads[ROWS];

uint quad_of(uint tile, uint row) {
    return tile * WORKGROUP * ROWS + quad_in(row);
}

bool moves_as_quads(uint tile, uint len, uint at) {
    return at % 4u == 0u && tile < len / TILE;
}

void load_tile(uint tile, uint len) {
    if (moves_as_quads(tile, len, push.arrays.source_at)) {
        UNROLLED_FOR(row, ROWS) {
            quads[row] = source_quads[push.arrays.source_at / 4u + quad_of(tile, row)];
        }
    } else {
        UNROLLED_FOR(row, ROWS) {
            quads[row] = load_quad(4u * quad_of(tile, row), len * NUMBER_WORDS);
        }
    }
}

// Gives the tile's total.
Result scan_tile() {
    UNROLLED_FOR(row, ROWS) {
        quad_sums[row] = quad_total(quads[row]);
    }
    return scan_quad_totals();
}

void store_tile(uint tile, uint len, Result before_tile) {
    UNROLLED_FOR(row, ROWS) {
        Result sum = combine(before_tile, quad_sums[row]);
        UNROLLED_FOR(place, NUMBERS_PER_QUAD) {
            Result next = combine(sum, load(number_in(quads[row], place)));
            set_number(quads[row], place, finish(EXCLUSIVE ? sum : next));
            sum = next;
        }
    }
    if (moves_as_quads(tile, len, push.arrays.target_at)) {
        UNROLLED_FOR(row, ROWS) {
            target_quads[push.arrays.target_at / 4u + quad_of(tile, row)] = quads[row];
        }
    } else {
        UNROLLED_FOR(row, ROWS) {
            UNROLLED_FOR(i, 4u) {
                uint word = 4u * quad_of(tile, row) + i;
                if (word < len * NUMBER_WORDS) {
                    target[push.arrays.target_at + word] = quads[row][i];
                }
            }
        }
    }
}
