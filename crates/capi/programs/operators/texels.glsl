// Sums of the first channel and of x. It serves as a texture's reduction, a map and a pyramid.
#define Result vec2
#define Params float

Result identity() { return Result(0.0); }
Result load(vec4 texel, uvec2 at, Params gain) { return Result(gain * texel.r, at.x); }
Result combine(Result a, Result b) { return a + b; }
vec4 finish(Result sums, uint texels, Params gain) { return vec4(sums.x + sums.y); }
float map(vec4 texel, uvec2 at, Params gain) { return gain * texel.r + float(at.x); }
