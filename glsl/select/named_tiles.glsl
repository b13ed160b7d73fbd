// The `main` of a gather: lists the elements that each tile of indices names, and then has the
// includer's `copy_tile` copy them. Follows indices.glsl and tile/list.glsl.
#include "../tile/turns.glsl"

// To the target from element `first` on.
void copy_tile(uint first, uint count);

void list_named(uint first, uint count) {
    // All are loaded before any is listed, so that the loads overlap.
    const uint each = (TILE + WORKGROUP - 1u) / WORKGROUP;
    uint named[each];
    UNROLLED_FOR(row, each) {
        uint entry = row * WORKGROUP + gl_LocalInvocationIndex;
        named[row] = entry < count ? named_by(first + entry) : NOWHERE;
    }
    UNROLLED_FOR(row, each) {
        uint entry = row * WORKGROUP + gl_LocalInvocationIndex;
        if (entry < count) {
            LISTED(entry) = named[row];
        }
    }
}

void main() {
    uint len = extent_len();
    for (uint tile = workgroup_index(); tile < ceil_div(len, TILE); tile += all_workgroups()) {
        uint first = tile * TILE;
        uint count = min(TILE, len - first);
        list_named(first, count);
        barrier();
        copy_tile(first, count);
        if (!TAKES_TURNS) {
            break;
        }
        // The next tile overwrites the list.
        barrier();
    }
}
