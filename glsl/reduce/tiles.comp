// The first level of a buffer's reduction.
// Reads: source. Writes: partials.
#version 450
#include "common.glsl"

layout(push_constant) uniform Push {
    uint device_len_at, len, len_on_device;
    uint source_at;
    uint params[16];
} push;
#include "vkprim/given_len.glsl"
#include "source.glsl"
#include "store_partials.glsl"

void main() {
    uint tile = workgroup_index();
    uint len = given_len();
    if (tile >= ceil_div(len, TILE)) {
        return;
    }
    clear_sums();
    fold_tile(tile * TILE, min((tile + 1u) * TILE, len));
    store_partials(tile);
}
