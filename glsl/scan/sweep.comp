// A scan in one pass, for operators whose result does not depend on the grouping.
// Reads: source, status (cleared by prepare). Writes: target, status.
#version 450
#extension GL_KHR_memory_scope_semantics : require
#include "common.glsl"
#include "source.glsl"
#include "tile_builtin.glsl"
#include "../tile/look_back.glsl"

void main() {
    uint len = given_len();
    uint tile = take_tile();
    if (tile >= ceil_div(len, TILE)) {
        return;
    }
    load_tile(tile, len);
    Result total = scan_tile();
    store_tile(tile, len, look_back(tile, total));
}
