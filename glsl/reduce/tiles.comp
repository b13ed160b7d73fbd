// The first level of a buffer's reduction.
// Reads: source. Writes: partials.
#version 450
#include "common.glsl"
#include "../tile/extent.glsl"

layout(push_constant) uniform Push {
    Extent extent;
    uint source_at;
    uint params[16];
} push;
#include "source.glsl"
#include "store_partials.glsl"

void main() {
    uint tile = workgroup_index();
    uint len = extent_len();
    if (tile >= ceil_div(len, TILE)) {
        return;
    }
    clear_sums();
    fold_tile(tile * TILE, min((tile + 1u) * TILE, len));
    store_partials(tile);
}
