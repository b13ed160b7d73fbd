// Convolves a texture's first channel, plus what a table holds.
#define Loaded float
#define Extra float

Loaded load(uvec3 at, uint item) { return vkp_texel(ivec2(at.x, 0)).r + vkp_extra(at.x); }
