// Keys as the caller stores them. They may be 16-bit floats, two to a word: kernels then hold each
// in the top of a word, and with `Shader::in_halves` the binding's `NAME_at` counts halves.
#ifndef KEYS_GLSL
#define KEYS_GLSL

#ifndef VKP_CUSTOM
#include "vkprim/key.glsl"
#endif

// How keys compare. A kernel takes it as the push constant `Order order`; see order.rs.
struct Order {
    // The least and the greatest encoded key, and what `compared` subtracts; see order.glsl.
    uvec4 key_range;
    uvec2 range_origin;
    // The bits that count.
    uvec2 bit_range;
    // As key.glsl takes it.
    uvec3 encoding;
};

// `Order::kernel` sets the specialization constants with these ids.
#define NUMPY_INFINITY_ID 2002
#define HALF_KEYS_ID 2003
#define RANGED_ID 2004

layout(constant_id = HALF_KEYS_ID) const bool HALF_KEYS = false;

#if !defined(VKP_CUSTOM) && KEY_WORDS == 1

// The lower bits repeat the sign, so that they are the same in every encoded key.
uint key_in(uint word, uint at) {
    uint top = word >> (at % 2u * 16u) << 16u;
    return HALF_KEYS ? top | uint(int(top) >> 31) >> 16u : word;
}

#define STORED_KEY(array, at) key_in(array[HALF_KEYS ? (at) / 2u : (at)], at)

// Stores one of a run of neighbouring keys. Two halves of a word are stored together, by the first:
// `leads` says that `next` is stored after this key, and `follows` that one is stored before it.
// A half on its own must leave the other as it is.
#define STORE_KEY_OF_RUN(array, at, key, follows, leads, next) \
    if (!HALF_KEYS) { \
        array[at] = key; \
    } else if ((at) % 2u == 0u && (leads)) { \
        array[(at) / 2u] = (key) >> 16u | (next) & 0xFFFF0000u; \
    } else if ((at) % 2u == 0u || !(follows)) { \
        atomicAnd(array[(at) / 2u], 0xFFFF0000u >> ((at) % 2u * 16u)); \
        atomicOr(array[(at) / 2u], (key) >> 16u << ((at) % 2u * 16u)); \
    }

#else

#define STORED_KEY(array, at) array[at]
#define STORE_KEY_OF_RUN(array, at, key, follows, leads, next) array[at] = key

#endif

#define STORE_KEY(array, at, key) STORE_KEY_OF_RUN(array, at, key, false, false, key)

#ifndef VKP_CUSTOM
// For floats in NumPy's order, the top word of their infinity; otherwise 0.
layout(constant_id = NUMPY_INFINITY_ID) const uint NUMPY_INFINITY = 0;
const bool NUMPY_ORDER = NUMPY_INFINITY != 0u;

// The one encoding that stands for all the keys that tie with this one. In NumPy's order -0 ties
// with +0, and every NaN goes last, in a descending order too.
Key canonical(Key encoded, uvec3 encoding) {
    if (!NUMPY_ORDER) {
        return encoded;
    }
    const uint sign = 0x80000000u;
    // The bits below a 16-bit key are zero in every ascending encoding.
    const Key used_bits = Key(HALF_KEYS ? 0xFFFF0000u : ~0u);
    const Key zero = key_of_words(0u, sign), infinity = key_of_words(0u, sign | NUMPY_INFINITY);
    Key ascending = encoded ^ encoding.y;
    bool is_nan = key_less(infinity, ascending) || key_less(ascending, ~infinity & used_bits);
    bool is_negative_zero = ascending == (~zero & used_bits);
    return is_nan ? LAST_KEY : is_negative_zero ? zero ^ encoding.y : encoded;
}

// The number that a key orders by, for a kernel that need not give the key back from it.
Key ordinal_of(Key key, uvec3 encoding) {
    return canonical(encode_key(key, encoding), encoding);
}
#endif

#endif
