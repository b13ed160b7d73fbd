// The second level of a reduction. One workgroup per channel.
// Reads: partials. Writes: target.
#version 450
#include "common.glsl"
#include "../tile/extent.glsl"

layout(binding = 2) readonly buffer Partials { Result partials[]; };
layout(push_constant) uniform Push {
    Extent extent;
    uint target_at;
    // The partials of a texture; for a buffer 0, and the length decides.
    uint texture_tiles;
    uint params[16];
} push;
#include "target.glsl"

void main() {
    uint channel = workgroup_index();
    if (channel >= CHANNELS) {
        return;
    }
    uint len = extent_len();
    bool of_texture = push.texture_tiles != 0u;
    // A last tile that is not full joins at the end, as the rest of a segment does.
    bool has_rest = GROUPING_SHOWS && !of_texture && len % TILE != 0u;
    uint tiles = of_texture ? push.texture_tiles : ceil_div(len, TILE) - uint(has_rest);
    Share share = share_of(0u, tiles, gl_LocalInvocationIndex, WORKGROUP);
    Result sum = identity();
    for (uint tile = share.first; tile < share.end; tile += share.step) {
        sum = combine(sum, partials[tile * CHANNELS + channel]);
    }
    sum = workgroup_total(sum);
    if (gl_LocalInvocationIndex == 0u) {
        if (has_rest) {
            sum = combine(sum, partials[tiles * CHANNELS + channel]);
        }
        store_result(0u, channel, sum, len);
    }
}
