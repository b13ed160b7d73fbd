// The minimum, maximum and mean of each channel. Only the levels' CHANNELS are kept in memory.
#define FLOAT_WORDS 1
#include "../tile/infinities.glsl"
#include "outward.glsl"

const uint MIN = 0u, MAX = 1u, MEAN = 2u;
layout(constant_id = 12) const uint OPERATOR = 0;
layout(constant_id = 13) const uint CHANNELS = 1;

// The keys of an extreme, or the bits of a mean. A sum could overflow where the mean does not.
#define Result uvec4

layout(binding = 4) buffer Carry { uint carry[]; };
shared uint slots[CHANNELS * SLOTS];

// Of the nearest f32 for a mean, and of the next one outward for an extreme.
uint bits_of(Texel texel, uint channel) {
#if TEXEL != 2
    if (OPERATOR != MEAN) {
        uint word = uint(texel[channel]);
        bool is_negative = texel[channel] < 0;
        return integer_as_float(is_negative ? 0u - word : word, is_negative, OPERATOR == MAX);
    }
#endif
    return floatBitsToUint(float(texel[channel]));
}

Result loaded(Texel texel, uvec2 at) {
    Result result;
    UNROLLED_FOR(channel, 4u) {
        uint bits = bits_of(texel, channel);
        result[channel] = OPERATOR == MEAN ? bits : key_of(uvec2(bits, 0u), OPERATOR == MAX).x;
    }
    return result;
}

// As with_infinities_of, for each channel.
Result with_infinities_of_channels(vec4 computed, Result a, Result b) {
    Result result = floatBitsToUint(computed);
    UNROLLED_FOR(channel, 4u) {
        uvec2 of_a = uvec2(a[channel], 0u), of_b = uvec2(b[channel], 0u);
        result[channel] = with_infinities_of(uvec2(result[channel], 0u), of_a, of_b).x;
    }
    return result;
}

// Precise, or a compiler would add first and take the quarter after.
Result weighed(Result result, float share) {
    precise vec4 part = uintBitsToFloat(result) * min(share, 1.0);
    return OPERATOR == MEAN ? with_infinities_of_channels(part, result, result) : result;
}

Result combine(Result a, Result b) {
    vec4 sum = uintBitsToFloat(a) + uintBitsToFloat(b);
    return OPERATOR == MEAN ? with_infinities_of_channels(sum, a, b) : min(a, b);
}

// Rounded shares can add up to a little over 1, which must not take finite texels to infinity.
Result combine_at_edge(Result a, Result b) {
    Result sum = combine(a, b);
    UNROLLED_FOR(channel, OPERATOR == MEAN ? 4u : 0u) {
        bool were_finite = max(a[channel] & ~SIGN, b[channel] & ~SIGN) < F32_INFINITY;
        sum[channel] -= uint(were_finite && (sum[channel] & ~SIGN) == F32_INFINITY);
    }
    return sum;
}

vec4 finished(Result result, uint texels) {
    UNROLLED_FOR(channel, 4u) {
        uint number = number_of(uvec2(result[channel], 0u), OPERATOR == MAX).x;
        number = rounded_outward(number, channel, OPERATOR == MAX);
        result[channel] = channel >= CHANNELS ? 0u : OPERATOR == MEAN ? result[channel] : number;
    }
    return uintBitsToFloat(result);
}

// Channel by channel, so that neighbouring lanes meet in no bank.
void put(uint slot, Result result) {
    UNROLLED_FOR(channel, CHANNELS) {
        slots[channel * SLOTS + slot] = result[channel];
    }
}

Result take(uint slot) {
    Result result = Result(0u);
    UNROLLED_FOR(channel, CHANNELS) {
        result[channel] = slots[channel * SLOTS + slot];
    }
    return result;
}

void write_carry(uint index, Result result) {
    UNROLLED_FOR(channel, CHANNELS) {
        carry[index * CHANNELS + channel] = result[channel];
    }
}

Result read_carry(uint index) {
    Result result = Result(0u);
    UNROLLED_FOR(channel, CHANNELS) {
        result[channel] = carry[index * CHANNELS + channel];
    }
    return result;
}
