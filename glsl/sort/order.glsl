// How keys compare. `Order` in key.rs fills these, the first members of the push constants:
//   key_range, range_origin   the least and the greatest encoded key, and what `compared` subtracts
//   bit_range                 the bits of `compared` that count
//   encoding                  as key.glsl takes it
#define ORDER_MEMBERS \
    uvec4 key_range; \
    uvec2 range_origin; \
    uvec2 bit_range; \
    uvec3 encoding;

#include "../tile/keys.glsl"

#ifndef VKP_CUSTOM
// Whether the caller gave a range. Without one, keys pay nothing for it.
layout(constant_id = 8) const bool RANGED = false;

Key key_minus(Key a, Key b) {
#if KEY_WORDS == 1
    return a - b;
#else
    return Key(a.x - b.x, a.y - b.y - uint(a.x < b.x));
#endif
}

Key clamp_key(Key key, Key low, Key high) {
#if KEY_WORDS == 1
    return clamp(key, low, high);
#else
    key = mix(key, low, bvec2(key_less(key, low)));
    return mix(key, high, bvec2(key_less(high, key)));
#endif
}

Key place_in_range(Key encoded, uvec4 range, uvec2 origin) {
    Key place = key_minus(clamp_key(encoded, Key(range.xy), Key(range.zw)), Key(origin));
    return RANGED ? place : encoded;
}

// The number that an encoded key sorts by. The key itself travels, so it comes back bit for bit.
#define compared(encoded) \
    place_in_range(canonical(encoded, push.encoding), push.key_range, push.range_origin)
#endif
