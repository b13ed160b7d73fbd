// Adds integers of LIMBS words with 32-bit atomics. Carries arrive in any order, and the total is
// the same. Needs `uint add_to_global(uint bin, uint limb, uint amount)`, which gives the old word.

uvec4 merge(uvec4 a, uvec4 b) {
    return LIMBS == 1u ? a + b : add128(a, b);
}

void commit(bool is_local, uint place, uvec4 sum) {
    uint carry = 0u;
    UNROLLED_FOR(limb, LIMBS) {
        // The sign extension of a negative number and its carry mostly cancel, and cost nothing.
        uint amount = sum[limb] + carry;
        carry = uint(amount < carry);
        if (amount != 0u) {
            uint old = is_local ? atomicAdd(slots[limb * SLOTS + place], amount)
                                : add_to_global(place, limb, amount);
            carry = uint(old + amount < amount);
        }
    }
}
