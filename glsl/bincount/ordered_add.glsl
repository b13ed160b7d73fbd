// Adds floats exactly as a CPU does.
//
// A driver may flush denormals, lose the sign of zero, assume that nothing is infinite, or round
// toward zero. So the hardware adds only tame numbers, on which all drivers agree, and only once it
// has shown that it rounds to nearest even. Everything else is added in integer arithmetic.
#include "soft_add.glsl"

layout(constant_id = 4) const bool HARDWARE = true;

layout(binding = 2) readonly buffer Runs { uvec2 runs[]; };

// Zeros, and multiples of the least normal number that 2^12 additions cannot take to infinity.
bool is_tame(uvec2 bits) {
    uint exponent = exponent_of(bits);
    bool zero = (bits & ~from_high_word(SIGN)) == uvec2(0u);
    return zero || (exponent > FRACTION_BITS && exponent < NOT_FINITE - 16u);
}

// `push.zero` keeps the compiler from working the answer out itself.
bool hardware_rounds_to_even() {
    uint bias = NOT_FINITE / 2u;
    uvec2 one = from_high_word(bias << EXPONENT_SHIFT) + uvec2(push.zero, 0u);
    uvec2 half_step = from_high_word((bias - FRACTION_BITS - 1u) << EXPONENT_SHIFT);
    uvec2 step = uvec2(1u, 0u);
    return HARDWARE && add_numbers(one, half_step) == one
        && add_numbers(one + step, half_step) == one + 2u * step;
}

// Whether the hardware may add tame terms to `sum`. Such a sum is then never -0.
bool may_start_from(uvec2 sum) {
    return is_tame(sum) && sum != from_high_word(SIGN);
}

uvec2 without_negative_zero(uvec2 sum) {
    return sum == from_high_word(SIGN) ? uvec2(0u) : sum;
}

uvec2 add_one(uvec2 sum, uvec2 term, bool hardware) {
    if (hardware && may_start_from(sum) && is_tame(term)) {
        return without_negative_zero(add_numbers(sum, term));
    }
    return soft_add(sum, term);
}
