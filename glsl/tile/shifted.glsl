// `bits << shift` as a number of two words, low first.
uvec2 shifted_up(uint bits, uint shift) {
    // In two steps, since a shift by 32 is undefined.
    uvec2 both = uvec2(bits << (shift & 31u), bits >> 1u >> (~shift & 31u));
    return shift < 32u ? both : uvec2(0u, both.x);
}
