// IEEE 754 addition in integer arithmetic: to nearest even, with denormals. Every NaN that it gives
// is the positive quiet one.
#include "fixed_point.glsl"

uvec2 soft_add(uvec2 a, uvec2 b) {
    uint met = infinities_in(a) | infinities_in(b);
    if (met != 0u) {
        return sum_of_infinities(met);
    }
    uint exponent = max(exponent_of(a), exponent_of(b));
    uvec4 sum = add128(to_fixed(a, exponent, true), to_fixed(b, exponent, true));
    // Only two negative zeros add up to one.
    return to_float(sum, exponent) | from_high_word(high_word(a) & high_word(b) & SIGN);
}
