// The sum of a word over the invocations before this one in the workgroup.
#ifndef VKP_PREFIX_ADD_GLSL
#define VKP_PREFIX_ADD_GLSL

#include "subgroup.glsl"

#if VKP_EMULATED

#extension GL_EXT_control_flow_attributes : require

// In the order of vkp_thread. Emulated subgroups would take over twenty barriers for this, so it
// goes straight through shared memory, as a tree: each level adds up runs of eight totals of the
// level below. No invocation reads the last total of a run, so the run's own can replace it.
uint vkp_prefix_add(uint vkp_value) {
    const uint vkp_fan = 8u;
    uint vkp_before = 0u;
    vkp_lane_words[vkp_thread] = vkp_value;
    barrier();
    [[unroll]] for (uint vkp_span = 1u; vkp_span < VKP_WORKGROUP_SIZE; vkp_span *= vkp_fan) {
        uint vkp_in_run = vkp_thread % (vkp_span * vkp_fan);
        uint vkp_run_start = vkp_thread - vkp_in_run;
        [[unroll]] for (uint vkp_part = 1u; vkp_part < vkp_fan; ++vkp_part) {
            if (vkp_part * vkp_span < VKP_WORKGROUP_SIZE && vkp_part * vkp_span <= vkp_in_run) {
                vkp_before += vkp_lane_words[vkp_run_start + (vkp_part * vkp_span - 1u)];
            }
        }
        if (vkp_in_run == vkp_span * vkp_fan - 1u) {
            vkp_lane_words[vkp_thread] = vkp_before + vkp_value;
        }
        barrier();
    }
    return vkp_before;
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
