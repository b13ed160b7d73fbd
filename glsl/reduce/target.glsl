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

#if FLOAT64
#define Real double
#define real_of(words) packDouble2x32(words)
#define words_of(real) unpackDouble2x32(real)
#else
#define Real float
#define real_of(words) uintBitsToFloat(words.x)
#define words_of(real) uvec2(floatBitsToUint(real), 0u)
#endif

uvec2 mean_of(Result sum, uint count) {
    if (count == 0u) {
        return WIDE ? uvec2(0u, 0x7FF80000u) : uvec2(0x7FC00000u, 0u);
    }
    if (KIND == FLOAT) {
        return words_of(real_of(sum.xy) / Real(count));
    }
    // By way of the magnitude, whose words do not cancel.
    bool negative = sum.z >= SIGN;
    uvec3 size = negative ? combine(~sum, Result(1u, 0u, 0u, 0u)).xyz : sum.xyz;
    const Real word = 4294967296.0;
    Real mean = ((Real(size.z) * word + Real(size.y)) * word + Real(size.x)) / Real(count);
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
        store_value(value, result.xy);
    } else {
        store_value(value, FINDS_INDEX ? result.zw : number_of(result.xy, DESCENDING));
    }
    if (OPERATOR == MIN_MAX) {
        store_value(value + CHANNELS, number_of(result.zw, true));
    }
}

#endif
