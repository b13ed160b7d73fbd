// The second step of reduce-then-scan: the inclusive scan of the tiles' totals. One workgroup.
// Reads: totals. Writes: prefixes.
#version 450
#include "common.glsl"

#define VKP_NAME invocations_before
#define VKP_TYPE Result
#define VKP_IDENTITY identity()
#define VKP_COMBINE combine
#include "vkprim/scan.glsl"

layout(binding = 2) readonly buffer Totals { Result totals[]; };
layout(binding = 3) writeonly buffer Prefixes { Result prefixes[]; };

void main() {
    uint count = max(ceil_div(given_len(), TILE), 1u) - 1u;
    uint each = ceil_div(count, WORKGROUP);
    uint first = gl_LocalInvocationIndex * each;
    uint end = min(first + each, count);

    Result sum = identity();
    for (uint tile = first; tile < end; ++tile) {
        sum = combine(sum, totals[tile]);
    }
    Result total;
    sum = invocations_before(sum, total);
    for (uint tile = first; tile < end; ++tile) {
        sum = combine(sum, totals[tile]);
        prefixes[tile] = sum;
    }
}
