// Each item is a channel of the texture, and its results lie below those of the one before.
#define Loaded float
#define Stored float
struct Params { ivec2 shift; };

Loaded load(uvec3 at, uint item, Params params) {
    return vkp_texel(ivec2(at.xy) + params.shift)[item];
}

void store(Stored number, uvec3 at, uint item, Params params) {
    vkp_write_texel(ivec2(at.x, at.y + item * vkp_texture_size().y), vec4(number));
}
