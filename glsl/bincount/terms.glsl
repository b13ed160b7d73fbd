// The sorted weights, one for each value.

// A run up to this long is added by one invocation, and a longer one with a workgroup's help.
layout(constant_id = 5) const uint SHORT_RUN = 1024;

layout(binding = 0) readonly buffer Terms { uint terms[]; };

// -0 from `end` on, which changes no sum.
uvec2 load_term(uint index, uint end) {
    uvec2 bits = from_high_word(SIGN);
    if (index < end) {
        UNROLLED_FOR(word, NUMBER_WORDS) {
            bits[word] = terms[index * NUMBER_WORDS + word];
        }
    }
    return bits;
}
