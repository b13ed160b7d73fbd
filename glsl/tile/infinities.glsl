// Infinities and NaN in sums, by integer arithmetic. Unless a pipeline asks for
// SignedZeroInfNanPreserve, Vulkan lets its float instructions assume that there are none.
#ifndef INFINITIES_GLSL
#define INFINITIES_GLSL

#include "vkprim/number.glsl"

// Set from the device: the sum of the widths, 32 and 64, for which this pipeline asks.
layout(constant_id = 2020) const uint VKP_PRESERVED_WIDTHS = 0;
const uint NUMBER_BITS = WIDE ? 64u : 32u;
const bool HARDWARE_KEEPS_INFINITIES = (VKP_PRESERVED_WIDTHS & NUMBER_BITS) != 0u;

// The place of the exponent in a float's high word.
const uint EXPONENT_SHIFT = WIDE ? 20u : 23u;
// The exponent of infinities and NaN.
const uint NOT_FINITE = WIDE ? 2047u : 255u;

// Which infinities a sum has met. NaN counts as both.
const uint MET_POSITIVE = 1u << 30, MET_NEGATIVE = 1u << 31;
const uint MET_BOTH = MET_POSITIVE | MET_NEGATIVE;

uint high_word(uvec2 bits) {
    return WIDE ? bits.y : bits.x;
}

uvec2 from_high_word(uint word) {
    return WIDE ? uvec2(0u, word) : uvec2(word, 0u);
}

uint exponent_of(uvec2 bits) {
    return (high_word(bits) & ~SIGN) >> EXPONENT_SHIFT;
}

// Zero for a finite number.
uint infinities_in(uvec2 bits) {
    if (exponent_of(bits) != NOT_FINITE) {
        return 0u;
    }
    uint own = high_word(bits) >= SIGN ? MET_NEGATIVE : MET_POSITIVE;
    bool has_fraction = high_word(bits) << 32u - EXPONENT_SHIFT != 0u || (WIDE && bits.x != 0u);
    return has_fraction ? MET_BOTH : own;
}

uvec2 sum_of_infinities(uint met) {
    uint extra = met >= MET_BOTH ? 1u << (EXPONENT_SHIFT - 1u) : met & SIGN;
    return from_high_word(NOT_FINITE << EXPONENT_SHIFT | extra);
}

// What the hardware `computed` as a sum of `a` and `b`, or of positive multiples of them, with
// infinities and NaN as IEEE 754 has them.
uvec2 with_infinities_of(uvec2 computed, uvec2 a, uvec2 b) {
    if (KIND != FLOAT || HARDWARE_KEEPS_INFINITIES) {
        return computed;
    }
    uint met = infinities_in(a) | infinities_in(b);
    return met != 0u ? sum_of_infinities(met) : computed;
}

// As add_numbers, for numbers that need not be finite.
uvec2 add_any_numbers(uvec2 a, uvec2 b) {
    return with_infinities_of(add_numbers(a, b), a, b);
}

#endif
