// The first level of a texture's reduction. Texels outside the region count as the identity.
// Reads: image. Writes: partials.
#version 450
#include "common.glsl"

layout(constant_id = 2) const uint COLUMNS = 32;
layout(push_constant) uniform Push {
    uvec2 origin, size;
    uint tiles;
    uint params[16];
} push;
#include "vkprim/texture.glsl"
#include "store_partials.glsl"

// The texels that an invocation keeps in flight. Unrolling more takes drivers long to compile.
const uint BATCH = 8u / CHANNELS;

void fold_texel(uvec2 place) {
    Texel texel = fetch(place);
#ifdef VKP_CUSTOM
    sums[0] = combine(sums[0], VKP_LOAD(texel, push.origin + place));
#else
#if TEXEL == 2
    uvec4 bits = floatBitsToUint(texel);
#else
    uvec4 bits = uvec4(texel);
#endif
    UNROLLED_FOR(channel, CHANNELS) {
        Result next = load(uvec2(bits[channel], 0u), place.y * push.size.x + place.x);
        sums[channel] = combine(sums[channel], next);
    }
#endif
}

void main() {
    uint tile = workgroup_index();
    if (tile >= push.tiles) {
        return;
    }
    uvec2 corner = tile_corner(tile);
    clear_sums();
    uint item = 0u;
    uint unchecked = is_whole_tile(corner) ? ITEMS : 0u;
    for (; item + BATCH <= unchecked; item += BATCH) {
        UNROLLED_FOR(i, BATCH) {
            fold_texel(place_of(corner, item + i));
        }
    }
    for (; item < ITEMS && in_region(place_of(corner, item)); ++item) {
        fold_texel(place_of(corner, item));
    }
    store_partials(tile);
}
