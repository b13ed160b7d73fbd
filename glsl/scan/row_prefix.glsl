// Scans the totals of a tile's quads. Each subgroup has a stretch of ROWS rows, with a quad per lane.
//
// `Result scan_quad_totals()` turns each quad's total in `quad_sums` into the result over all
// the tile's earlier quads, and gives the tile's total. Call it once.
#include "../tile/lanes.glsl"

Result quad_sums[ROWS];

// Within the tile.
uint quad_in(uint row) {
    return (vkp_subgroup * ROWS + row) * vkp_lanes + vkp_lane;
}

#if VKP_EMULATED

// Emulated subgroups would take barriers for each row. So all rows go to shared memory at once, and
// each invocation scans ROWS neighbouring totals there.
#define VKP_NAME invocations_before
#define VKP_TYPE Result
#define VKP_IDENTITY identity()
#define VKP_COMBINE combine
#include "vkprim/scan.glsl"

// An odd distance between invocations avoids bank conflicts.
const uint PITCH = ROWS | 1u;
const uint PLANE = WORKGROUP * PITCH;
shared uint staged_words[NUMBER_WORDS * PLANE];

void stage(uint slot, Result sum) {
    UNROLLED_FOR(word, NUMBER_WORDS) {
        staged_words[word * PLANE + slot] = sum[word];
    }
}

Result staged(uint slot) {
    return Result(staged_words[slot], WIDE ? staged_words[(NUMBER_WORDS - 1u) * PLANE + slot] : 0u);
}

uint slot_of(uint quad) {
    return quad / ROWS * PITCH + quad % ROWS;
}

Result scan_quad_totals() {
    UNROLLED_FOR(row, ROWS) {
        stage(slot_of(quad_in(row)), quad_sums[row]);
    }
    barrier();
    uint first = gl_LocalInvocationIndex * PITCH;
    Result own = identity(), total;
    UNROLLED_FOR(i, ROWS) {
        quad_sums[i] = own;
        own = combine(own, staged(first + i));
    }
    Result before = invocations_before(own, total);
    UNROLLED_FOR(i, ROWS) {
        stage(first + i, combine(before, quad_sums[i]));
    }
    barrier();
    UNROLLED_FOR(row, ROWS) {
        quad_sums[row] = staged(slot_of(quad_in(row)));
    }
    return total;
}

#else

Result scan_quad_totals() {
    Result in_stretch = identity(), total;
    UNROLLED_FOR(row, ROWS) {
        Result in_row;
        quad_sums[row] = combine(in_stretch, subgroup_exclusive(quad_sums[row], in_row));
        in_stretch = combine(in_stretch, in_row);
    }
    Result before_stretch = subgroups_before(in_stretch, total);
    UNROLLED_FOR(row, ROWS) {
        quad_sums[row] = combine(before_stretch, quad_sums[row]);
    }
    return total;
}

#endif
