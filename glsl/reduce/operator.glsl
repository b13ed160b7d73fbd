// The built-in operators of a reduction. Each channel of a vector is reduced on its own.
#include "../tile/infinities.glsl"

const uint SUM = 0u, WIDE_SUM = 1u, MEAN = 2u;
const uint MIN = 3u, MAX = 4u, MIN_MAX = 5u, ARGMIN = 6u, ARGMAX = 7u;
layout(constant_id = 12) const uint OPERATOR = 0;

const bool ADDS = OPERATOR <= MEAN;
const bool FINDS_INDEX = OPERATOR >= ARGMIN;
const bool DESCENDING = OPERATOR == MAX || OPERATOR == ARGMAX;
// Integers are widened to 96 bits, which no sum of 2^32 of them overflows.
const bool WIDENED_OPERATOR = OPERATOR == WIDE_SUM || OPERATOR == MEAN;
const bool INTEGERS = KIND != FLOAT;
const bool WIDENS = INTEGERS && WIDENED_OPERATOR;
// A mean of floats also adds them divided by 2^32, for when their plain sum overflows.
const bool MEAN_OPERATOR = OPERATOR == MEAN;
const bool FLOATS = KIND == FLOAT;
const bool ADDS_SCALED = FLOATS && MEAN_OPERATOR;

// A sum in xyz, or in xy with the scaled one in zw; or a key in xy, with an index in z or the
// maximum's key in zw.
#define Result uvec4

#if FLOAT64
#define Real double
#define real_of(words) packDouble2x32(words)
#define words_of(real) unpackDouble2x32(real)
#else
#define Real float
#define real_of(words) uintBitsToFloat(words.x)
#define words_of(real) uvec2(floatBitsToUint(real), 0u)
#endif
const Real TWO_TO_32 = 4294967296.0;

uvec2 scaled_down(uvec2 number) {
    precise Real scaled = real_of(number) * (1.0 / TWO_TO_32);
    return with_infinities_of(words_of(scaled), number, number);
}

Result identity() {
    if (ADDS) {
        return Result(0u);
    }
    return Result(last_key(), FINDS_INDEX ? uvec2(~0u, 0u) : last_key());
}

Result load(uvec2 number, uint index) {
    if (WIDENS) {
        uint extension = KIND == SIGNED && (WIDE ? number.y : number.x) >= SIGN ? ~0u : 0u;
        return Result(number.x, WIDE ? number.y : extension, extension, 0u);
    }
    if (ADDS) {
        return Result(number, ADDS_SCALED ? scaled_down(number) : uvec2(0u));
    }
    uvec2 second = FINDS_INDEX ? uvec2(is_nan(number) ? ~0u : index, 0u) : key_of(number, true);
    return Result(key_of(number, DESCENDING), second);
}

Result combine(Result a, Result b) {
    if (WIDENS) {
        uvec2 low = add64(a.xy, b.xy);
        uint carry = uint(low.y < a.y || (low.y == a.y && low.x < a.x));
        return Result(low, OPERATOR == MEAN ? a.z + b.z + carry : 0u, 0u);
    }
    if (ADDS) {
        uvec2 scaled = ADDS_SCALED ? add_any_numbers(a.zw, b.zw) : uvec2(0u);
        return Result(add_any_numbers(a.xy, b.xy), scaled);
    }
    if (FINDS_INDEX) {
        return key_before(b.xy, a.xy) || (b.xy == a.xy && b.z < a.z) ? b : a;
    }
    return Result(first_key(a.xy, b.xy), OPERATOR == MIN_MAX ? first_key(a.zw, b.zw) : uvec2(0u));
}
