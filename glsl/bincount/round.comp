// The last step of an order-free sum: rounds each bin once.
// Reads: exponents, sums, high_sums. Writes: target, or adds to it.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "soft_add.glsl"

layout(binding = 0) readonly buffer Exponents { uint exponents[]; };
layout(binding = 1) readonly buffer Sums { uvec2 sums[]; };
layout(binding = 2) readonly buffer HighSums { uint high_sums[]; };
layout(push_constant) uniform Push { uint target_at, bins; } push;
#include "target.glsl"

void main() {
    uint bin = workgroup_index() * WORKGROUP + gl_LocalInvocationIndex;
    if (bin >= push.bins) {
        return;
    }
    uvec4 sum = uvec4(sums[bin], high_sums[bin * NUMBER_WORDS], 0u);
    sum.w = WIDE ? high_sums[bin * NUMBER_WORDS + 1u] : uint(int(sum.z) >> 31);
    uint exponent = exponents[bin];
    uvec2 result = exponent >= MET_POSITIVE ? sum_of_infinities(exponent) : to_float(sum, exponent);
    store_bin(bin, ACCUMULATE ? soft_add(load_bin(bin), result) : result);
}
