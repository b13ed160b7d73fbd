// The number that a key sorts by, where the caller may have given a range of keys.
#include "../tile/keys.glsl"

#ifndef VKP_CUSTOM
// Whether the caller gave a range. Without one, keys pay nothing for it.
layout(constant_id = RANGED_ID) const bool RANGED = false;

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
    place_in_range(canonical(encoded, push.order.encoding), push.order.key_range, \
                   push.order.range_origin)
#endif
