// The exposure that brings the scene's middle to mid grey. One invocation per bin.
// The darkest and brightest tenths are left out, so that no few texels can make it jump.
// Reads: counts, a histogram of log2 luminance. Writes: exposure.
#version 450
layout(local_size_x = 128) in;

#define VKP_NAME texels_before
#define VKP_TYPE uint
#define VKP_IDENTITY 0u
#define VKP_COMBINE(a, b) (a + b)
#include "vkprim/scan.glsl"

#define VKP_NAME workgroup_sum
#define VKP_TYPE vec2
#define VKP_COMBINE(a, b) (a + b)
#include "vkprim/reduce.glsl"

layout(binding = 0) readonly buffer Counts { uint counts[]; };
layout(binding = 1) writeonly buffer Exposure { float exposure; };
layout(push_constant) uniform Push { float lowest_stop, stops_per_bin; } push;

void main() {
    uint bin = gl_LocalInvocationIndex, texels;
    uint before = texels_before(counts[bin], texels);
    vec2 ranks = clamp(vec2(before, before + counts[bin]), 0.1 * texels, 0.9 * texels);
    float stop = push.lowest_stop + (bin + 0.5) * push.stops_per_bin;
    vec2 sum = workgroup_sum((ranks.y - ranks.x) * vec2(stop, 1.0));
    if (bin == 0u) {
        exposure = sum.y > 0.0 ? 0.18 / exp2(sum.x / sum.y) : 1.0;
    }
}
