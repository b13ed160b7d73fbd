// A texel's first channel, plus a slope along x.

#define Params float

float map(vec4 texel, uvec2 at, Params slope) {
    return texel.r + slope * float(at.x);
}
