// Reads a region of a texture. TEXEL is 0, 1 or 2 for unsigned, signed or float texels.
// Include it after a push block `push` with the member origin.
#ifndef VKP_TEXEL_GLSL
#define VKP_TEXEL_GLSL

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

// Places count from the region's corner.
Texel fetch(uvec2 place) {
    return texelFetch(image, ivec2(push.origin + place), 0);
}

#endif
