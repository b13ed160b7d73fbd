// The public workgroup scan and reduce, as a user's shader has them: twice each, with an operator
// that does not commute, in a workgroup whose size is no multiple of a subgroup's.
// Reads: source. Writes: target, per invocation: the scan, its total, the reduction, and a sum.
#version 450
layout(local_size_x = 100) in;
#include "operators/affine.glsl"

#define VKP_NAME maps_before
#define VKP_TYPE Result
#define VKP_IDENTITY identity()
#define VKP_COMBINE combine
#include "vkprim/scan.glsl"

#define VKP_NAME all_maps
#define VKP_TYPE Result
#define VKP_COMBINE combine
#include "vkprim/reduce.glsl"

// Names that an include's own variables could capture.
const uint run = 1u, next = 0u;
#define value 0u

#define VKP_NAME sum_before
#define VKP_TYPE uint
#define VKP_IDENTITY value
#define VKP_COMBINE(a, b) (a + b * run + next)
#include "vkprim/scan.glsl"

layout(binding = 0) readonly buffer Source { Result source[]; };
layout(binding = 1) writeonly buffer Target { Result target[]; };

void main() {
    uint thread = gl_LocalInvocationIndex;
    Result map = source[thread], total;
    maps_before(identity(), total);
    all_maps(identity());
    target[4u * thread] = maps_before(map, total);
    target[4u * thread + 1u] = total;
    target[4u * thread + 2u] = all_maps(map);
    uint sum;
    uint before = sum_before(map.shift, sum);
    target[4u * thread + 3u] = Result(before, sum);
}
