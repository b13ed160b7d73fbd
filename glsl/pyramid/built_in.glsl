// The minimum, maximum and mean of each channel. Only the levels' CHANNELS are kept in memory.
#define FLOAT_WORDS 1
#include "vkprim/number.glsl"

const uint MIN = 0u, MAX = 1u, MEAN = 2u;
layout(constant_id = 12) const uint OPERATOR = 0;
layout(constant_id = 13) const uint CHANNELS = 1;

// The keys of an extreme, or the bits of a mean. A sum could overflow where the mean does not.
#define Result uvec4

layout(binding = 4) buffer Carry { uint carry[]; };
shared uint slots[CHANNELS * SLOTS];

Result loaded(Texel texel, uvec2 at) {
    Result result = floatBitsToUint(vec4(texel));
    UNROLLED_FOR(channel, 4u) {
        uint key = key_of(uvec2(result[channel], 0u), OPERATOR == MAX).x;
        result[channel] = OPERATOR == MEAN ? result[channel] : key;
    }
    return result;
}

// Precise, or a compiler would add first and take the quarter after.
Result weighed(Result result, float share) {
    precise vec4 part = uintBitsToFloat(result) * min(share, 1.0);
    return OPERATOR == MEAN ? floatBitsToUint(part) : result;
}

Result combine(Result a, Result b) {
    return OPERATOR == MEAN ? floatBitsToUint(uintBitsToFloat(a) + uintBitsToFloat(b)) : min(a, b);
}

// Rounded shares can add up to a little over 1, which must not take finite texels to infinity.
Result combine_at_edge(Result a, Result b) {
    const uint infinity = 0x7F800000u;
    Result sum = combine(a, b);
    UNROLLED_FOR(channel, OPERATOR == MEAN ? 4u : 0u) {
        bool were_finite = max(a[channel] & ~SIGN, b[channel] & ~SIGN) < infinity;
        sum[channel] -= uint(were_finite && (sum[channel] & ~SIGN) == infinity);
    }
    return sum;
}

vec4 finished(Result result, uint texels) {
    UNROLLED_FOR(channel, 4u) {
        uint number = number_of(uvec2(result[channel], 0u), OPERATOR == MAX).x;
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
