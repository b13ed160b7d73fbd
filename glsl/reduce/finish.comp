// The second level of a reduction. One workgroup per channel.
// Reads: partials. Writes: target.
#version 450
#include "common.glsl"

layout(binding = 2) readonly buffer Partials { Result partials[]; };
layout(push_constant) uniform Push {
    uint device_len_at, len, len_on_device;
    uint target_at;
    // The partials of a texture; for a buffer 0, and the length decides.
    uint texture_tiles;
} push;
#include "vkprim/given_len.glsl"
#include "target.glsl"

void main() {
    uint channel = workgroup_index();
    if (channel >= CHANNELS) {
        return;
    }
    uint len = given_len();
    uint tiles = push.texture_tiles != 0u ? push.texture_tiles : ceil_div(len, TILE);
    Share share = share_of(0u, tiles, gl_LocalInvocationIndex, WORKGROUP);
    Result sum = identity();
    for (uint tile = share.first; tile < share.end; tile += share.step) {
        sum = combine(sum, partials[tile * CHANNELS + channel]);
    }
    sum = workgroup_total(sum);
    if (gl_LocalInvocationIndex == 0u) {
        store_result(0u, channel, sum, len);
    }
}
