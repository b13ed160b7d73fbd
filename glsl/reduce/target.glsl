// The output of a reduction.
// store_result writes one channel of the result at `place`, which covers `count` elements.

#ifdef VKP_CUSTOM

layout(binding = 1) writeonly buffer Target { Result target[]; };

void store_result(uint place, uint channel, Result result, uint count) {
    target[push.target_at + place] = result;
}

#else

layout(binding = 1) writeonly buffer Target { uint target[]; };

const uint WIDENED_WORDS = OPERATOR == MEAN ? NUMBER_WORDS : 2u;
const uint VALUE_WORDS = FINDS_INDEX ? 1u : (WIDENS ? WIDENED_WORDS : NUMBER_WORDS);
const uint VALUES = OPERATOR == MIN_MAX ? 2u * CHANNELS : CHANNELS;

bool is_finite(uvec2 number) {
    return exponent_of(number) != NOT_FINITE;
}

uvec2 float_mean_of(Result sum, uint count) {
    if (is_finite(sum.xy)) {
        return words_of(real_of(sum.xy) / Real(count));
    }
    // An element was infinite or NaN.
    if (!is_finite(sum.zw)) {
        return sum.zw;
    }
    // Rounding must not take the mean past the largest float.
    uvec2 largest = WIDE ? uvec2(~0u, 0x7FEFFFFFu) : uvec2(0x7F7FFFFFu, 0u);
    Real most = real_of(scaled_down(largest));
    return words_of(clamp(real_of(sum.zw) / Real(count), -most, most) * TWO_TO_32);
}

uvec2 mean_of(Result sum, uint count) {
    if (count == 0u) {
        return WIDE ? uvec2(0u, 0x7FF80000u) : uvec2(0x7FC00000u, 0u);
    }
    if (KIND == FLOAT) {
        return canonical_float(float_mean_of(sum, count));
    }
    // By way of the magnitude, whose words do not cancel.
    bool negative = sum.z >= SIGN;
    uvec3 size = negative ? combine(~sum, Result(1u, 0u, 0u, 0u)).xyz : sum.xyz;
    Real total = (Real(size.z) * TWO_TO_32 + Real(size.y)) * TWO_TO_32 + Real(size.x);
    Real mean = total / Real(count);
    return words_of(negative ? -mean : mean);
}

void store_value(uint value, uvec2 words) {
    UNROLLED_FOR(word, VALUE_WORDS) {
        target[push.target_at + value * VALUE_WORDS + word] = words[word];
    }
}

void store_result(uint place, uint channel, Result result, uint count) {
    uint value = place * VALUES + channel;
    if (OPERATOR == MEAN) {
        store_value(value, mean_of(result, count));
    } else if (ADDS) {
        store_value(value, FLOATS ? canonical_float(result.xy) : result.xy);
    } else {
        store_value(value, FINDS_INDEX ? result.zw : number_of(result.xy, DESCENDING));
    }
    if (OPERATOR == MIN_MAX) {
        store_value(value + CHANNELS, number_of(result.zw, true));
    }
}

#endif
