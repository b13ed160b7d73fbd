// The sum of a word over the invocations before this one in the workgroup.
#ifndef VKP_PREFIX_ADD_GLSL
#define VKP_PREFIX_ADD_GLSL

#include "subgroup.glsl"

#if VKP_EMULATED

// In the order of vkp_thread.
uint vkp_prefix_add(uint vkp_value) {
    return vkp_add_before(vkp_value, VKP_WORKGROUP_SIZE);
}

#else

shared uint vkp_subgroup_sums[VKP_MAX_SUBGROUPS];

// In the order of vkp_thread. Holds one barrier; the caller puts another between two calls.
uint vkp_prefix_add(uint vkp_value) {
    uint vkp_inclusive = vkp_subgroup_inclusive_add(vkp_value);
    if (vkp_lane == vkp_lanes - 1u) {
        vkp_subgroup_sums[vkp_subgroup] = vkp_inclusive;
    }
    barrier();
    // There can be more subgroups than lanes.
    uint vkp_earlier = 0u;
    for (uint vkp_first = 0u; vkp_first < VKP_MAX_SUBGROUPS; vkp_first += vkp_lanes) {
        uint vkp_other = vkp_first + vkp_lane;
        vkp_earlier += vkp_other < vkp_subgroup ? vkp_subgroup_sums[vkp_other] : 0u;
    }
    return vkp_subgroup_add(vkp_earlier) + vkp_inclusive - vkp_value;
}

#endif

#endif
