// The only way that kernels reach subgroups. Call everything here in workgroup-uniform control
// flow, in a one-dimensional workgroup whose size is a multiple of VKP_MAX_LANES.
//
// Both forms define:
//   vkp_lanes, vkp_lane, vkp_subgroup     the subgroup's size, and this invocation's place
//   vkp_shuffle(value, lane)              `value` of another lane
//   vkp_ballot(vote)                      a bit per lane; bits past vkp_lanes are unspecified
//   vkp_subgroup_add(value)               the sum over the subgroup
//   vkp_subgroup_inclusive_add(value)     the sum over this lane and those below
//   vkp_subgroup_barrier()                orders shared memory between the subgroup's lanes
#ifndef VKP_SUBGROUP_GLSL
#define VKP_SUBGROUP_GLSL

#ifndef VKP_EMULATED
#error "this shader uses vkprim's subgroups: call .subgroups() on its Kernel in the build script"
#endif
#ifndef VKP_WORKGROUP_SIZE
#define VKP_WORKGROUP_SIZE gl_WorkGroupSize[0]
#endif

// Set from the device. They differ where the driver picks a size for each pipeline.
layout(constant_id = 2000) const uint VKP_MIN_LANES = 4;
layout(constant_id = 2001) const uint VKP_MAX_LANES = 128;
const uint VKP_MAX_SUBGROUPS = (VKP_WORKGROUP_SIZE + VKP_MIN_LANES - 1u) / VKP_MIN_LANES;

// Each emulated operation holds barriers, and hundreds of those take minutes to compile.
#if VKP_EMULATED
#define VKP_UNROLL_IF_NATIVE [[dont_unroll]]
#include "subgroup_emulated.glsl"
#else
#define VKP_UNROLL_IF_NATIVE [[unroll]]
#include "subgroup_native.glsl"
#endif

uint vkp_subgroups = VKP_WORKGROUP_SIZE / vkp_lanes;
// This invocation's place in the workgroup. Lanes need not follow gl_LocalInvocationIndex, so
// anything whose order matters is indexed by this.
uint vkp_thread = vkp_subgroup * vkp_lanes + vkp_lane;

// The ballot of the lanes below `vkp_of_lane`.
uvec4 vkp_lanes_below(uint vkp_of_lane) {
    if (VKP_MAX_LANES <= 32u) {
        return uvec4(vkp_of_lane >= 32u ? ~0u : (1u << vkp_of_lane) - 1u, 0u, 0u, 0u);
    }
    uvec4 vkp_bits = uvec4(clamp(ivec4(vkp_of_lane) - ivec4(0, 32, 64, 96), 0, 32));
    return mix((uvec4(1u) << (vkp_bits & 31u)) - 1u, uvec4(~0u), equal(vkp_bits, uvec4(32u)));
}

bool vkp_is_empty(uvec4 vkp_votes) {
    return (VKP_MAX_LANES <= 32u ? vkp_votes[0]
                                 : vkp_votes[0] | vkp_votes[1] | vkp_votes[2] | vkp_votes[3]) == 0u;
}

uint vkp_count_lanes(uvec4 vkp_votes) {
    uvec4 vkp_counts = uvec4(bitCount(vkp_votes));
    return VKP_MAX_LANES <= 32u ? vkp_counts[0]
        : VKP_MAX_LANES <= 64u  ? vkp_counts[0] + vkp_counts[1]
                                : vkp_counts[0] + vkp_counts[1] + vkp_counts[2] + vkp_counts[3];
}

#endif
