// Floats as 128-bit two's-complement integers, low word first, and back. A fixed-point number
// goes with a biased exponent: a float with that exponent has its leading bit at TOP.
#include "../tile/infinities.glsl"

const uint FRACTION_BITS = WIDE ? 52u : 23u;
// Leaves room for 2^30 weights in 96 or 128 bits, and their truncations add up to under 2^-7 of
// the last place of the largest. Order-free results depend on it: it must never change.
const uint TOP = WIDE ? 92u : 60u;

uvec4 add128(uvec4 a, uvec4 b) {
    uvec2 low = add64(a.xy, b.xy);
    uint carry = uint(low.y < a.y || (low.y == a.y && low.x < a.x));
    return uvec4(low, add64(add64(a.zw, b.zw), uvec2(carry, 0u)));
}

uvec4 negate(uvec4 a) {
    return add128(~a, uvec4(1u, 0u, 0u, 0u));
}

// Both shifts are by less than 128.
uvec4 shift_left(uvec4 a, uint by) {
    a = (by & 64u) != 0u ? uvec4(0u, 0u, a.xy) : a;
    a = (by & 32u) != 0u ? uvec4(0u, a.xyz) : a;
    return a << (by & 31u) | uvec4(0u, a.xyz) >> 1 >> (~by & 31u);
}

uvec4 shift_right(uvec4 a, uint by) {
    a = (by & 64u) != 0u ? uvec4(a.zw, 0u, 0u) : a;
    a = (by & 32u) != 0u ? uvec4(a.yzw, 0u) : a;
    return a >> (by & 31u) | uvec4(a.yzw, 0u) << 1 << (~by & 31u);
}

// Sets the lowest bit if any bit is lost, which is all that rounding needs to know of them.
uvec4 shift_right_sticky(uvec4 a, uint by) {
    uvec4 kept = shift_right(a, by);
    kept.x |= uint(shift_left(kept, by) != a);
    return kept;
}

// A finite float whose exponent is at most `exponent`. Bits below the lowest are cut off.
uvec4 to_fixed(uvec2 bits, uint exponent, bool sticky) {
    uint own = exponent_of(bits);
    uint high = high_word(bits) & (1u << EXPONENT_SHIFT) - 1u | min(own, 1u) << EXPONENT_SHIFT;
    uvec4 digits = WIDE ? uvec4(bits.x, high, 0u, 0u) : uvec4(high, 0u, 0u, 0u);
    digits = shift_left(digits, TOP - FRACTION_BITS);
    // Denormals have the scale of exponent 1.
    uint below = min(max(exponent, 1u) - max(own, 1u), 127u);
    digits = sticky ? shift_right_sticky(digits, below) : shift_right(digits, below);
    return high_word(bits) >= SIGN ? negate(digits) : digits;
}

// The nearest float, with ties to even. Zero is +0.
uvec2 to_float(uvec4 number, uint exponent) {
    uint sign = number.w & SIGN;
    uvec4 digits = sign != 0u ? negate(number) : number;
    ivec4 tops = findMSB(digits);
    int top = tops.w >= 0 ? 96 + tops.w : tops.z >= 0 ? 64 + tops.z : tops.y >= 0 ? 32 + tops.y : tops.x;
    if (top < 0) {
        return uvec2(0u);
    }
    int own = int(max(exponent, 1u)) + top - int(TOP);
    if (own >= int(NOT_FINITE)) {
        return from_high_word(sign | NOT_FINITE << EXPONENT_SHIFT);
    }
    // Keeps two bits below the last place: the half, and whether there is more.
    uint dropped = 125u - FRACTION_BITS + uint(max(1 - own, 0));
    digits = shift_right_sticky(shift_left(digits, uint(127 - top)), min(dropped, 127u));
    bool up = (digits.x & 3u) == 3u || (digits.x & 7u) == 6u;
    uvec2 mantissa = add64(shift_right(digits, 2u).xy, uvec2(uint(up), 0u));
    // The leading bit, and a carry out of the mantissa, each add one to the exponent.
    return mantissa + from_high_word(sign | uint(max(own, 1) - 1) << EXPONENT_SHIFT);
}
