// How the keys differ from the first of them, which tells the digits that need no pass.
//
// A key's difference is its XOR with the first key. A digit in which no difference has a bit is
// constant. That is not all: the upper digits of small signed numbers vary, yet only repeat the
// sign. So the histogram also ORs together the edges of the differences, where a bit is not equal
// to the next higher one. For the bytes 3, -2 and 1, with their sign bits flipped:
//
//     key          10000011  01111110  10000001
//     difference   00000000  11111101  00000010
//     edges        00000000  10000011  00000011     together 10000011
//
// The highest edge (7) is the highest bit that varies. Every bit from there down to just above the
// second edge (1) changes exactly when it does, so a pass over any one of bits 7 to 2 stands for
// them all. If the first key has that bit unlike its bit 7, the pass must put its ones before its
// zeros.

// Keys as two words, low first, whatever their size.
uvec2 as_two_words(Key key) {
    return uvec2(key_word(key, 0u), KEY_WORDS == 2 ? top_word(key) : 0u);
}

Key halved(Key key) {
    return key_of_words(key_bits_from(key, 1u), top_word(key) >> 1u);
}

Key edges_of(Key difference) {
    return difference ^ halved(difference);
}

// The edges that the differences would have had with all bits outside `mask` cleared.
Key edges_within(Key mask, Key edges, Key differences) {
    Key below_top = mask & halved(mask);
    return (edges & below_top) | (differences & mask & ~below_top);
}

// -1 for zero.
int highest_bit(uvec2 bits) {
    return bits.y != 0u ? 32 + findMSB(bits.y) : findMSB(bits.x);
}

uvec2 only_bit(uint bit) {
    return uvec2(bit < 32u, bit >= 32u) << (bit & 31u);
}

bool has_bit(uvec2 bits, uint bit) {
    return (bits & only_bit(bit)) != uvec2(0u);
}
