// Whether one encoded key goes strictly before another. Follows order.glsl and the push constants.

#ifdef VKP_CUSTOM
#define encode_key(key, encoding) (key)
#define decode_key(key, encoding) (key)
bool goes_before(Key a, Key b) {
    bool descending = push.order.encoding.y != 0u;
    return less(descending ? b : a, descending ? a : b);
}
#else
bool goes_before(Key a, Key b) {
    Key mask = key_mask(push.order.bit_range);
    return key_less(compared(a) & mask, compared(b) & mask);
}
#endif
