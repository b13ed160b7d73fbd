// One tile of a scan with a built-in operator, held in registers.
// Each subgroup has a stretch of ROWS rows, with a quad per lane, so that accesses coalesce.
#include "../tile/lanes.glsl"

layout(binding = 1) writeonly buffer Target { uint target[]; };
layout(binding = 1) writeonly buffer TargetQuads { uvec4 target_quads[]; };

// The input, and after scan_tile the scan within the subgroup's stretch.
uvec4 quads[ROWS];
Result before_stretch;

uint quad_of(uint tile, uint row) {
    return tile * WORKGROUP * ROWS + (vkp_subgroup * ROWS + row) * vkp_lanes + vkp_lane;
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
    Result carry = identity();
    UNROLLED_FOR(row, ROWS) {
        Result row_total;
        Result sum = combine(carry, subgroup_exclusive(quad_total(quads[row]), row_total));
        UNROLLED_FOR(place, NUMBERS_PER_QUAD) {
            Result next = combine(sum, load(number_in(quads[row], place)));
            set_number(quads[row], place, EXCLUSIVE ? sum : next);
            sum = next;
        }
        carry = combine(carry, row_total);
    }
    Result total;
    before_stretch = subgroups_before(carry, total);
    return total;
}

void store_tile(uint tile, uint len, Result before_tile) {
    Result before = combine(before_tile, before_stretch);
    UNROLLED_FOR(row, ROWS) {
        UNROLLED_FOR(place, NUMBERS_PER_QUAD) {
            set_number(quads[row], place, finish(combine(before, number_in(quads[row], place))));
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
