// Rounds results to the STORAGE of `halves.glsl`. Follows `target_words`.

// The bits of the nearest half, with ties to even. packHalf2x16 may truncate instead.
uint narrowed(float number) {
    const uint f32_infinity = 0x7F800000u;
    uint bits = floatBitsToUint(number), size = bits & 0x7FFFFFFFu, sign = bits >> 16u & 0x8000u;
    bool is_bf16 = STORAGE == BF16;
    uint dropped_bits = is_bf16 ? 16u : 13u, quiet_nan = is_bf16 ? 0x7FC0u : 0x7E00u;
    uint below_half = (1u << dropped_bits - 1u) - 1u;
    uint magnitude = size + below_half + (size >> dropped_bits & 1u) >> dropped_bits;
    if (!is_bf16) {
        // The two biases differ by this much, at the place of an f16's exponent.
        const uint rebias = (127u - 15u) << 10u, infinity = 0x7C00u;
        const float least_normal = 1.0 / 16384.0, denormal_steps = 16777216.0;
        magnitude = abs(number) < least_normal ? uint(roundEven(abs(number) * denormal_steps))
                                               : min(magnitude - rebias, infinity);
    }
    return sign | (size > f32_infinity ? quiet_nan : magnitude);
}

// Stores half number `at`. The word's other half is another invocation's, or is not the output's
// at all.
void write_narrowed(uint at, float number) {
    uint shift = at % 2u * 16u;
    atomicAnd(target_words[at / 2u], ~(0xFFFFu << shift));
    atomicOr(target_words[at / 2u], narrowed(number) << shift);
}
