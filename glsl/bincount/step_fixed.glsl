// The second pass of an order-free sum: the weights in fixed point, scaled by their bin's exponent.
// The limbs are split over two buffers, so that as many bins fit as the output holds for f64.

const uint LIMBS = 2u + NUMBER_WORDS;
#include "slots.glsl"

uint add_to_global(uint bin, uint limb, uint amount) {
    return limb < 2u ? atomicAdd(sums[push.sums_at + 2u * bin + limb], amount)
                     : atomicAdd(high_sums[bin * NUMBER_WORDS + limb - 2u], amount);
}

#include "step_add.glsl"

uvec4 amount_of(uint item, uint bin) {
    uint exponent = exponents[bin];
    return exponent >= MET_POSITIVE ? uvec4(0u) : to_fixed(item_weights[item], exponent, false);
}
