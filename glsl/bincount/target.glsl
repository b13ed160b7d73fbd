// The output of a sum of floats.

// Whether the sums start from what the output holds.
layout(constant_id = 3) const bool ACCUMULATE = false;

layout(binding = 3) buffer Target { uint target[]; };

uvec2 load_bin(uint bin) {
    uvec2 bits = uvec2(0u);
    UNROLLED_FOR(word, NUMBER_WORDS) {
        bits[word] = target[push.target_at + bin * NUMBER_WORDS + word];
    }
    return bits;
}

void store_bin(uint bin, uvec2 bits) {
    UNROLLED_FOR(word, NUMBER_WORDS) {
        target[push.target_at + bin * NUMBER_WORDS + word] = bits[word];
    }
}
