// Loads a picture straight from its texture. Each item of the batch is one channel.
#define Loaded float

Loaded load(uvec3 at, uint channel) {
    return vkp_texel(ivec2(at.xy))[channel];
}
