// What every kernel of a top-k starts with. It is a radix select (AIR, Zhang and others 2023): each
// pass counts one more digit of the keys that match the k-th so far, from the top digit down.
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "vkprim/subgroup.glsl"
#include "threshold.glsl"

layout(push_constant) uniform Push {
    uvec3 encoding;
    uint k;
    // The bits of this pass's digit. Those above are known.
    uvec2 digit_bits;
    uint device_len_at, len, len_on_device;
    uint source_keys_at, target_keys_at;
    uint row_len, tile, max_workgroups;
} push;
#include "vkprim/given_len.glsl"

uint tiles_per_row() {
    return ceil_div(push.row_len, push.tile);
}

uint tiles_of(uint len) {
    return len / push.row_len * tiles_per_row() + ceil_div(len % push.row_len, push.tile);
}
