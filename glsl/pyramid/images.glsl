// The levels that one dispatch writes. A variant binds IMAGES of them, since a device may offer
// only four. Their format is replaced when the pipeline is built.

layout(binding = 0, rgba32f) writeonly uniform image2D level_0;
layout(binding = 1, rgba32f) writeonly uniform image2D level_1;
layout(binding = 2, rgba32f) writeonly uniform image2D level_2;
layout(binding = 3, rgba32f) writeonly uniform image2D level_3;
layout(binding = 6, rgba32f) writeonly uniform image2D level_4;
layout(binding = 7, rgba32f) writeonly uniform image2D level_5;

// An array of images could be indexed like this only with a device feature.
void store(uint number, uvec2 at, vec4 texel) {
    if (number == 0u) imageStore(level_0, ivec2(at), texel);
    if (number == 1u) imageStore(level_1, ivec2(at), texel);
    if (number == 2u) imageStore(level_2, ivec2(at), texel);
    if (number == 3u) imageStore(level_3, ivec2(at), texel);
#if IMAGES > 4
    if (number == 4u) imageStore(level_4, ivec2(at), texel);
    if (number == 5u) imageStore(level_5, ivec2(at), texel);
#endif
}
