// A scan in one pass, for operators whose result does not depend on the grouping.
// Reads: source, status (cleared by prepare). Writes: target, total, status.
#version 450
#extension GL_KHR_memory_scope_semantics : require
#include "common.glsl"
#include "source.glsl"
#include "tile_builtin.glsl"
#include "total.glsl"
#include "../tile/look_back.glsl"

void main() {
    uint len = extent_len();
    uint tile = take_tile();
    if (tile >= tile_count(len)) {
        return;
    }
    fetch_initial();
    load_tile(tile, len);
    Result own = scan_tile();
    Result before = look_back(tile, own);
    store_tile(tile, len, after_initial(before));
    if (stores_total(tile, len)) {
        store_total(combine(before, own));
    }
}
