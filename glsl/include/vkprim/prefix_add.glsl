// The sum of a word over the invocations before this one in the workgroup.
#ifndef VKP_PREFIX_ADD_GLSL
#define VKP_PREFIX_ADD_GLSL

#include "subgroup.glsl"

shared uint vkp_subgroup_sums[VKP_MAX_SUBGROUPS];

// In the order of vkp_thread. Holds one barrier; the caller puts another between two calls.
uint vkp_prefix_add(uint value) {
    uint inclusive = vkp_subgroup_inclusive_add(value);
    if (vkp_lane == vkp_lanes - 1u) {
        vkp_subgroup_sums[vkp_subgroup] = inclusive;
    }
    barrier();
    // There can be more subgroups than lanes.
    uint earlier = 0u;
    for (uint first = 0u; first < VKP_MAX_SUBGROUPS; first += vkp_lanes) {
        uint other = first + vkp_lane;
        earlier += other < vkp_subgroup ? vkp_subgroup_sums[other] : 0u;
    }
    return vkp_subgroup_add(earlier) + inclusive - value;
}

#endif
