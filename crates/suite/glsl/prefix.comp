// Exercises the subgroup include in one workgroup.
// Reads: source. Writes: target, per thread: its prefix sum, the odd words below it in its
// subgroup, the next lane's word, and the lane count.
#version 450
#include "vkprim/workgroup.glsl"
#include "vkprim/prefix_add.glsl"

layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) writeonly buffer Target { uvec4 target[]; };

void main() {
    uint word = source[vkp_thread];
    uint sum = vkp_prefix_add(word);
    uint odd = vkp_count_lanes(vkp_ballot((word & 1u) != 0u) & vkp_lanes_below(vkp_lane));
    uint next = vkp_shuffle(word, (vkp_lane + 1u) % vkp_lanes);
    target[vkp_thread] = uvec4(sum, odd, next, vkp_lanes);
}
