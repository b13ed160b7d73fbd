// The second pass of an order-free sum: the weights in fixed point, scaled by their bin's exponent.
// The limbs are split over two buffers, so that as many bins fit as the output holds for f64.

const uint LIMBS = 2u + NUMBER_WORDS;
#include "slots.glsl"

uint add_to_global(uint bin, uint limb, uint amount) {
    return limb < 2u ? atomicAdd(sums[push.sums_at + 2u * bin + limb], amount)
                     : atomicAdd(high_sums[bin * NUMBER_WORDS + limb - 2u], amount);
}

#include "step_add.glsl"

// Looked up in global memory, nearly every lane's exponent would lie in a cache line of its own.
// Staged word `i` has those of slots `i` and `i + STAGED_WORDS`.

// Stands for every exponent that has a flag for infinities.
const uint FLAGGED = 0xFFFFu;

uint load_exponent(uint bin) {
    return min(exponents[bin], FLAGGED);
}

#define BEGIN_STEP stage_exponents
void stage_exponents(uint first_bin) {
    if (!STAGES_EXPONENTS) {
        return;
    }
    // The last bucket of a partition may have more slots than there are bins.
    uint last_bin = push.binning.rows * push.binning.bins - 1u;
    for (uint word = gl_LocalInvocationIndex; word < STAGED_WORDS; word += WORKGROUP) {
        uvec2 bins = min(first_bin + uvec2(word, word + STAGED_WORDS), last_bin);
        slots[SLOT_WORDS + word] = load_exponent(bins.x) | load_exponent(bins.y) << 16;
    }
}

uint exponent_of_bin(uint first_bin, uint bin) {
    if (!STAGES_EXPONENTS) {
        return load_exponent(first_bin + bin);
    }
    bool is_upper = bin >= STAGED_WORDS;
    uint both = slots[SLOT_WORDS + (is_upper ? bin - STAGED_WORDS : bin)];
    return is_upper ? both >> 16 : both & 0xFFFFu;
}

uvec4 amount_of(uint item, uint first_bin, uint bin) {
    uint exponent = exponent_of_bin(first_bin, bin);
    return exponent == FLAGGED ? uvec4(0u) : to_fixed(item_weights[item], exponent, false);
}
