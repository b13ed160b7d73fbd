// Counts, or sums of integer weights, straight into the output.

const uint LIMBS = NUMBER_WORDS;
#include "slots.glsl"

uint add_to_global(uint bin, uint limb, uint amount) {
    return atomicAdd(sums[push.sums_at + bin * LIMBS + limb], amount);
}

#include "step_add.glsl"

uvec4 amount_of(uint item, uint first_bin, uint bin) {
#if WEIGHTED
    return uvec4(item_weights[item], 0u, 0u);
#else
    return uvec4(1u, 0u, 0u, 0u);
#endif
}
