// A region of a texture, cut into tiles. TEXEL is 0, 1 or 2 for unsigned, signed or float texels.
// Include it after a push block `push` with the members origin and size, and after the constants
// COLUMNS (a tile's width, which divides WORKGROUP) and ITEMS (the texels per invocation).
#ifndef VKP_TEXTURE_GLSL
#define VKP_TEXTURE_GLSL

#extension GL_EXT_samplerless_texture_functions : require

#if TEXEL == 0
layout(binding = 5) uniform utexture2D image;
#define Texel uvec4
#elif TEXEL == 1
layout(binding = 5) uniform itexture2D image;
#define Texel ivec4
#else
layout(binding = 5) uniform texture2D image;
#define Texel vec4
#endif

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

Texel fetch(uvec2 place) {
    return texelFetch(image, ivec2(push.origin + place), 0);
}

#endif
