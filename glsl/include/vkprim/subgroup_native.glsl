// The raw operations of subgroup.glsl on the driver's subgroups.

#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle : require

// Counted, because gl_SubgroupSize gives the device's stated size even where fewer lanes run.
uint vkp_lanes = VKP_MIN_LANES == VKP_MAX_LANES ? VKP_MIN_LANES : subgroupAdd(1u);
uint vkp_lane = gl_SubgroupInvocationID;
uint vkp_subgroup = gl_SubgroupID;

uint vkp_shuffle(uint vkp_value, uint vkp_of_lane) {
    return subgroupShuffle(vkp_value, vkp_of_lane);
}

uvec4 vkp_ballot(bool vkp_vote) {
    return subgroupBallot(vkp_vote);
}

uint vkp_subgroup_add(uint vkp_value) {
    return subgroupAdd(vkp_value);
}

uint vkp_subgroup_inclusive_add(uint vkp_value) {
    return subgroupInclusiveAdd(vkp_value);
}

// subgroupBarrier() would also wait for buffers and images.
void vkp_subgroup_barrier() {
    controlBarrier(
        gl_ScopeSubgroup, gl_ScopeSubgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
}
