// A checksum of the texels and their places, which shows one that is missed or counted twice.
struct Result { uint sum; uint count; };
struct Params { uint row_weight; float gain; };

Result load(uvec4 texel, uvec2 at, Params params) {
    return Result(texel.x + at.x + at.y * params.row_weight, 1u);
}

Result combine(Result a, Result b) {
    return Result(a.sum + b.sum, a.count + b.count);
}

vec4 finish(Result result, uint texels, Params params) {
    return vec4(result.sum & 0xffffu, result.sum >> 16, result.count, params.gain * float(texels));
}
