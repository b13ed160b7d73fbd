// The first pass of an order-free sum: each bin's largest exponent, under flags for infinities.
// The flags are the top bits, so a maximum never clears them. Once one is set the rest is unused.

const uint LIMBS = 1u;
#include "slots.glsl"

uvec4 merge(uvec4 a, uvec4 b) {
    return uvec4((a.x | b.x) >= MET_POSITIVE ? a.x | b.x : max(a.x, b.x), 0u, 0u, 0u);
}

void commit(bool is_local, uint place, uvec4 sum) {
    if (sum.x == 0u) {
        return;
    }
    if (is_local) {
        sum.x >= MET_POSITIVE ? atomicOr(slots[place], sum.x) : atomicMax(slots[place], sum.x);
        return;
    }
    uint word = push.sums_at + place;
    if (sum.x >= MET_POSITIVE) {
        atomicOr(sums[word], sum.x);
    } else if (sum.x > atomicLoad(sums[word], gl_ScopeDevice, gl_StorageSemanticsNone,
                                  gl_SemanticsRelaxed)) {
        // A load is cheaper than a maximum, and most weights raise nothing.
        atomicMax(sums[word], sum.x);
    }
}

uvec4 amount_of(uint item, uint first_bin, uint bin) {
    return uvec4(infinities_in(item_weights[item]) | exponent_of(item_weights[item]), 0u, 0u, 0u);
}
