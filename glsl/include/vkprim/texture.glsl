// A region of a texture, cut into tiles. TEXEL is 0, 1 or 2 for unsigned, signed or float texels.
// Include it after a push block `push` with the members origin and size, and after the constants
// COLUMNS (a tile's width, which divides WORKGROUP) and ITEMS (the texels per invocation).
#ifndef VKP_TEXTURE_GLSL
#define VKP_TEXTURE_GLSL

#include "texel.glsl"

const uint TILE_HEIGHT = WORKGROUP / COLUMNS * ITEMS;

// Places count from the region's corner.
uvec2 tile_corner(uint tile) {
    uint across = ceil_div(push.size.x, COLUMNS);
    return uvec2(tile % across * COLUMNS, tile / across * TILE_HEIGHT);
}

uvec2 place_of(uvec2 corner, uint item) {
    uint thread = gl_LocalInvocationIndex;
    return corner + uvec2(thread % COLUMNS, thread / COLUMNS + item * (WORKGROUP / COLUMNS));
}

bool in_region(uvec2 place) {
    return all(lessThan(place, push.size));
}

bool is_whole_tile(uvec2 corner) {
    return in_region(corner + uvec2(COLUMNS, TILE_HEIGHT) - 1u);
}

#endif
