// The built-in number types as raw words: a 32-bit number in x, a 64-bit one in x (low) and y.
// Only adding f64 needs a device feature, and so the macro FLOAT64.
#ifndef VKP_NUMBER_GLSL
#define VKP_NUMBER_GLSL

const uint UNSIGNED = 0u, SIGNED = 1u, FLOAT = 2u;
#ifdef FLOAT_WORDS
// For a kernel that has a variant for each float type.
const uint KIND = FLOAT;
const bool WIDE = FLOAT_WORDS == 2;
#else
layout(constant_id = 10) const uint KIND = 0;
layout(constant_id = 11) const bool WIDE = false;
#endif
// As kernels compute with it, and as it lies in scratch and in results. A quad is four words.
const uint NUMBER_WORDS = WIDE ? 2u : 1u;
const uint NUMBERS_PER_QUAD = WIDE ? 2u : 4u;
const uint SIGN = 0x80000000u;

uvec2 number_in(uvec4 quad, uint place) {
    return WIDE ? (place == 0u ? quad.xy : quad.zw) : uvec2(quad[place], 0u);
}

void set_number(inout uvec4 quad, uint place, uvec2 number) {
    if (!WIDE) {
        quad[place] = number.x;
    } else if (place == 0u) {
        quad.xy = number;
    } else {
        quad.zw = number;
    }
}

uvec2 add64(uvec2 a, uvec2 b) {
    uint low = a.x + b.x;
    return uvec2(low, a.y + b.y + uint(low < a.x));
}

uvec2 add_numbers(uvec2 a, uvec2 b) {
    if (KIND != FLOAT) {
        return WIDE ? add64(a, b) : uvec2(a.x + b.x, 0u);
    }
    // Precise, so that the compiler cannot regroup a sum in one code path and not in another.
#if FLOAT64
    precise double sum = packDouble2x32(a) + packDouble2x32(b);
    return unpackDouble2x32(sum);
#else
    precise float sum = uintBitsToFloat(a.x) + uintBitsToFloat(b.x);
    return uvec2(floatBitsToUint(sum), 0u);
#endif
}

bool is_nan(uvec2 number) {
    return KIND == FLOAT
        && (WIDE ? (number.y & ~SIGN) + uint(number.x != 0u) > 0x7FF00000u
                 : (number.x & ~SIGN) > 0x7F800000u);
}

// Drivers, and even two paths of one kernel, differ in the sign of a zero sum and in the bits of a
// NaN. This gives each of them one form.
uvec2 canonical_float(uvec2 number) {
    uvec2 negative_zero = WIDE ? uvec2(0u, SIGN) : uvec2(SIGN, 0u);
    uvec2 quiet_nan = WIDE ? uvec2(0u, 0x7FF80000u) : uvec2(0x7FC00000u, 0u);
    return is_nan(number) ? quiet_nan : number == negative_zero ? uvec2(0u) : number;
}

// Minima and maxima both look for the least of unsigned keys, so that no driver's rule for NaN or
// denormals shows. This is the key that loses to all others: the type's far end, or an infinity.
uvec2 last_key() {
    if (KIND == FLOAT) {
        return WIDE ? uvec2(0u, 0xFFF00000u) : uvec2(0xFF800000u, 0u);
    }
    return uvec2(~0u, WIDE ? ~0u : 0u);
}

// The bits in which a number and its key differ.
uvec2 key_mask(bool negative_float, bool descending) {
    uint low = negative_float != descending ? ~0u : 0u;
    uint high = KIND == UNSIGNED || negative_float ? low : low ^ SIGN;
    return WIDE ? uvec2(low, high) : uvec2(high, 0u);
}

// NaN gets the last key, so it is skipped.
uvec2 key_of(uvec2 number, bool descending) {
    bool negative_float = KIND == FLOAT && (WIDE ? number.y : number.x) >= SIGN;
    return is_nan(number) ? last_key() : number ^ key_mask(negative_float, descending);
}

uvec2 number_of(uvec2 key, bool descending) {
    bool negative_float = KIND == FLOAT && ((WIDE ? key.y : key.x) >= SIGN) == descending;
    return key ^ key_mask(negative_float, descending);
}

bool key_before(uvec2 a, uvec2 b) {
    return WIDE ? a.y < b.y || (a.y == b.y && a.x < b.x) : a.x < b.x;
}

uvec2 first_key(uvec2 a, uvec2 b) {
    return WIDE ? (key_before(b, a) ? b : a) : uvec2(min(a.x, b.x), 0u);
}

#endif
