// A custom texture operator: statistics of the luminance, in one read.

struct Params {
    // Darker texels count as this in the logarithm.
    float black;
};

struct Result {
    uvec2 brightest_at;
    float brightest;
    float darkest;
    float sum;
    float log2_sum;
    uint count;
};

Result identity() {
    return Result(uvec2(~0u), -3e38, 3e38, 0.0, 0.0, 0u);
}

Result load(vec4 texel, uvec2 at, Params params) {
    // By its bits, since a driver may assume that no float is infinite or NaN.
    if (any(greaterThanEqual(floatBitsToUint(texel.rgb) & 0x7FFFFFFFu, uvec3(0x7F800000u)))) {
        return identity();
    }
    float y = dot(texel.rgb, vec3(0.2126, 0.7152, 0.0722));
    return Result(at, y, y, y, log2(max(y, params.black)), 1u);
}

Result combine(Result a, Result b) {
    // A tie goes to the first in reading order, so that the operator commutes.
    uvec2 p = a.brightest_at, q = b.brightest_at;
    bool b_is_first = q.y < p.y || (q.y == p.y && q.x < p.x);
    Result bright = b.brightest > a.brightest || (b.brightest == a.brightest && b_is_first) ? b : a;
    return Result(bright.brightest_at, bright.brightest, min(a.darkest, b.darkest), a.sum + b.sum,
                  a.log2_sum + b.log2_sum, a.count + b.count);
}
