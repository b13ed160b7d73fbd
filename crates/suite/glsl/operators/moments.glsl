// The sum of a texture's first channel, and the same weighted by x and by y from a centre.

struct Params {
    uvec2 centre;
};
#define Result uvec3

Result identity() {
    return Result(0u);
}

Result load(uvec4 texel, uvec2 at, Params params) {
    return texel.r * Result(1u, at - params.centre);
}

Result combine(Result a, Result b) {
    return a + b;
}
