// Rounds an extreme outward: a maximum up and a minimum down, to a value that the levels' format
// has. A driver may round either way as it stores, and a depth pyramid must never claim less than
// its texels do. Floats are given and returned as their bits.

// The bits of a normalized channel, or 0.
layout(constant_id = 14) const uint UNORM_BITS = 0;
// The fraction's bits in a float with five bits of exponent, or 0. The third channel may differ.
layout(constant_id = 15) const uint SMALL_FRACTION_BITS = 0;
layout(constant_id = 16) const uint THIRD_FRACTION_BITS = 0;

const uint F32_FRACTION_BITS = 23u, F32_BIAS = 127u;
const uint F32_ONE = 0x3F800000u, F32_INFINITY = 0x7F800000u;

uint integer_as_float(uint magnitude, bool is_negative, bool up) {
    uint dropped = uint(max(findMSB(magnitude) - int(F32_FRACTION_BITS), 0));
    uint kept = magnitude >> dropped << dropped;
    bool grows = kept != magnitude && up != is_negative;
    return floatBitsToUint(float(kept)) + uint(grows) | (is_negative ? SIGN : 0u);
}

uint to_small_float(uint bits, uint fraction_bits, bool up) {
    const uint least_exponent = F32_BIAS - 14u;
    const uint least_normal = least_exponent << F32_FRACTION_BITS;
    const uint too_large = (F32_BIAS + 16u) << F32_FRACTION_BITS;
    uint size = bits & ~SIGN, dropped = F32_FRACTION_BITS - fraction_bits, step = 1u << dropped;
    if (size == 0u || size >= F32_INFINITY) {
        return bits;
    }
    if (up == (bits < SIGN)) {
        // Away from zero. That passes over the denormals, which a driver may store as zero.
        size = max(size + step - 1u & ~(step - 1u), least_normal);
        size = size >= too_large ? F32_INFINITY : size;
    } else {
        dropped += least_exponent - min(size >> F32_FRACTION_BITS, least_exponent);
        size = dropped > F32_FRACTION_BITS ? 0u : min(size >> dropped << dropped, too_large - step);
    }
    return bits & SIGN | size;
}

// The f32 nearest to `code` / (2^UNORM_BITS - 1). In binary that fraction is the code, repeated.
uint value_of_code(uint code) {
    uint digits = code * (UNORM_BITS == 8u ? 0x01010101u : 0x00010001u);
    uint zeros = 31u - findMSB(digits | 1u);
    digits <<= zeros;
    // The leading digit adds one to the exponent.
    uint significand = (digits >> 8u) + (digits >> 7u & 1u);
    return code == 0u ? 0u : ((F32_BIAS - 2u - zeros) << F32_FRACTION_BITS) + significand;
}

// `is_a_code` says that the value came from a format whose values the levels all have. A driver
// may read those a little off, which must not cost a whole step.
uint to_unorm(uint bits, bool is_a_code, bool up) {
    if (int(bits) <= 0 || bits >= F32_ONE) {
        return int(bits) <= 0 ? 0u : F32_ONE;
    }
    float last_code = float((1u << UNORM_BITS) - 1u);
    uint code = uint(uintBitsToFloat(bits) * last_code + 0.5);
    uint value = value_of_code(code);
    if (!is_a_code && (up ? value < bits : value > bits)) {
        code = up ? code + 1u : code - 1u;
    }
    // A store takes the nearest code, but is allowed either neighbour. From a quarter of a step
    // outward, both are safe.
    return floatBitsToUint((float(code) + (up ? 0.25 : -0.25)) / last_code);
}

uint rounded_outward(uint bits, uint channel, bool up) {
    if (UNORM_BITS != 0u) {
        bool is_a_code = push.source_unorm_bits != 0u && push.source_unorm_bits <= UNORM_BITS;
        return to_unorm(bits, is_a_code, up);
    }
    if (SMALL_FRACTION_BITS != 0u) {
        return to_small_float(bits, channel == 2u ? THIRD_FRACTION_BITS : SMALL_FRACTION_BITS, up);
    }
    return bits;
}
