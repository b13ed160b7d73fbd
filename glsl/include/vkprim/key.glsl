// Keys of KEY_WORDS words, and their order-preserving unsigned encoding.
//
// An `encoding` comes from key.rs: x is all ones for floats, and y and z are the bits to flip in
// the low and the top word, for the sign and for descending order.
#ifndef VKP_KEY_GLSL
#define VKP_KEY_GLSL

#if KEY_WORDS == 1

#define Key uint

uint top_word(Key key) { return key; }
uint key_word(Key key, uint word) { return key; }
Key key_of_words(uint low, uint top) { return top; }
uint key_bits_from(Key key, uint shift) { return key >> shift; }
bool key_less(Key a, Key b) { return a < b; }

#else

#define Key uvec2

uint top_word(Key key) { return key.y; }
uint key_word(Key key, uint word) { return word == 0u ? key.x : key.y; }
Key key_of_words(uint low, uint top) { return Key(low, top); }
uint key_bits_from(Key key, uint shift) {
    uint low = shift < 32u ? key.x : key.y;
    uint high = shift < 32u ? key.y : 0u;
    // In two steps, since a shift by 32 is undefined.
    return (low >> (shift & 31u)) | ((high << 1u) << (~shift & 31u));
}
bool key_less(Key a, Key b) { return a.y < b.y || (a.y == b.y && a.x < b.x); }

#endif

// No encoded key is greater.
const Key LAST_KEY = Key(~0u);

// The key with just the bits of the range set.
Key key_mask(uvec2 bit_range) {
    uvec4 bits = uvec4(clamp(ivec4(bit_range.xxyy) - ivec4(0, 32, 0, 32), 0, 32));
    uvec4 below = mix((uvec4(1u) << (bits & 31u)) - 1u, uvec4(~0u), equal(bits, uvec4(32u)));
    return Key(below.zw & ~below.xy);
}

// Reverses the order of negative floats. It is its own inverse.
Key mirror_negatives(Key key, uvec3 encoding) {
    uint negative = uint(int(top_word(key)) >> 31) & encoding.x;
    return key ^ key_of_words(negative, negative >> 1u);
}

Key encode_key(Key key, uvec3 encoding) {
    return mirror_negatives(key, encoding) ^ key_of_words(encoding.y, encoding.z);
}

Key decode_key(Key key, uvec3 encoding) {
    return mirror_negatives(key ^ key_of_words(encoding.y, encoding.z), encoding);
}

#endif
