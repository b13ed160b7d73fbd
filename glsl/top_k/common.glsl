// What every kernel of a top-k starts with. It is a radix select (AIR, Zhang and others 2023): each
// pass counts one more digit of the keys that match the k-th so far, from the top digit down.
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "vkprim/subgroup.glsl"
#include "../tile/keys.glsl"
#include "threshold.glsl"
#include "../tile/extent.glsl"

struct Select {
    uint k, tile;
    uint source_keys_at, target_keys_at;
};

layout(push_constant) uniform Push {
    Order order;
    Extent extent;
    Select select;
    // The bits of this pass's digit. Those above are known.
    uvec2 digit_bits;
    uint max_workgroups;
} push;

uint tiles_per_row() {
    return ceil_div(push.extent.row_len, push.select.tile);
}

uint tiles_of(uint len) {
    return len / push.extent.row_len * tiles_per_row() + ceil_div(len % push.extent.row_len, push.select.tile);
}
